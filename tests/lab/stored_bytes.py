import zipfile


def stored(run):
    """All that a run holds, but for the time that it took."""
    with zipfile.ZipFile(run.folder / "values.npz") as archive:
        members = {name: archive.read(name) for name in archive.namelist() if name != "checkpoint.npy"}
    return members, run.checkpoint.model_dump(exclude={"seconds"}), (run.folder / "rounds.csv").read_bytes()
