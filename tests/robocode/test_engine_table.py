"""An engine that is entered in the tables is used by every verb, with no other edit."""

import shutil
import sys
from types import SimpleNamespace

import pytest
from tanks.battlefield import TRACES

import qarena
from qarena import engines
from qarena.api import exports
from qarena.engines.engine import Engine


def record(folder, rounds, seed):
    return [shutil.copyfile(TRACES / "11_double_kill.jsonl.gz", folder / f"{seed}-{n}.gz") for n in range(rounds)]


def export(run, path, name=None):
    path.write_text(f"{run.name} as {name}")
    return path


@pytest.fixture(autouse=True)
def toy(monkeypatch):
    engine = Engine(
        play=lambda players, settings, watcher, trust: {"players": players, **settings},
        venue=None,
        robots_at=lambda path: [],
        record=record,
        fresh_rounds=2,
    )
    monkeypatch.setitem(sys.modules, "toy_engine", SimpleNamespace(ENGINE=engine, export=export))
    monkeypatch.setitem(engines.MODULES, "toy", "toy_engine")
    monkeypatch.setitem(
        exports.KINDS, "toy", exports.Kind("a robot for toy", (".toy",), "toy_engine:export", ("name",))
    )


def test_it_plays():
    assert qarena.play("a.toy", "Fire", rounds=3, engine="toy") == {"players": ("a.toy", "Fire"), "rounds": 3}


def test_it_exports_by_the_files_ending_or_by_its_name(tmp_path):
    assert qarena.export("champion", tmp_path / "a.TOY", name="A").read_text() == "champion as A"
    assert qarena.export("champion", tmp_path / "b.toy", to="toy").read_text() == "champion as None"
    with pytest.raises(qarena.InputError, match=r"c\.jar: the file of a robot for toy must end in \.toy"):
        qarena.export("champion", tmp_path / "c.jar", to="toy")


def test_its_fresh_rounds_are_verified():
    verdicts = qarena.verify(engine="toy", seed=7)
    assert [(verdict.name, verdict.ok) for verdict in verdicts] == [("7-0.gz", True), ("7-1.gz", True)]
