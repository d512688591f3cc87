"""A replay as a table, with a row for each step."""

from qarena.errors import InputError
from qarena.files.spreadsheet import csv_bytes
from qarena.views.replay.recording import Recording

DECIMALS = 5


def trajectories(recording: Recording) -> bytes:
    """Return CSV with the place of each piece that the game tracks, and with what happened."""
    scene = recording.scene
    if not scene.tracked:
        raise InputError("This game has no trajectories to write as .csv, as the soccer games have. Use .html or .gif.")
    rows = []
    for step, frame in enumerate(recording.frames):
        numbers = {"seconds": step * scene.step_seconds}
        for columns, piece in zip(scene.tracked, frame.pieces, strict=False):
            numbers |= zip(columns, (piece.x, piece.y, piece.angle), strict=False)
        rounded = {name: round(number, DECIMALS) + 0.0 for name, number in numbers.items()}  # with no -0.0
        rows.append({"step": step, **rounded, "events": ". ".join(moment.text for moment in frame.moments)})
    return csv_bytes(rows)
