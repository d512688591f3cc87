"""Whatever a file holds, it is read rightly or refused with a message, in bounded time and memory."""

import gzip
import io
import json
import shutil
import tomllib
import zipfile
from collections import Counter
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from fuzz.fuzzing import ODD_VALUES, Hang, alter, capped, dice, mangled, read_or_refused

import qarena
from qarena.engines.robocode.battle_file import MAX_FILE_BYTES, read_battle
from qarena.engines.royale.bots import team_members
from qarena.lab.recipes import MAX_RECIPE_BYTES, built_in, flattened, parse_value, read_recipe
from qarena.lab.recordings.file import read_recording
from qarena.lab.training.setup import Setup
from qarena.qtables import read_table

DATA = Path(__file__).parents[1] / "data"

pytestmark = [
    pytest.mark.usefixtures("here"),
    # What NumPy says while it parses a damaged header.
    pytest.mark.filterwarnings("ignore:Reading `.npy`", "ignore:invalid escape", "ignore:invalid decimal"),
]


def written(name, content):
    Path(name).write_bytes(content)
    return Path(name)


def altered(content, draws):
    return json.dumps(alter(json.loads(content), draws)).encode()


def test_the_caps_can_fail():
    with pytest.raises(MemoryError):
        read_or_refused(np.ones, 2**27)
    with pytest.raises(Hang), capped(seconds=0.01):
        while True:
            pass


@pytest.mark.parametrize("name", ["tank-table", "tank-neural", "soccer-classic"])
def test_a_mangled_recipe(name):
    for draws in dice(40):
        path = written("r.toml", mangled(built_in()[name].read_bytes(), draws))
        if recipe := read_or_refused(read_recipe, path, {}, naming="r.toml"):
            stated = flattened(tomllib.loads(path.read_text("utf-8")))
            assert stated.keys() <= flattened(recipe.model_dump()).keys() | {"task", "learner", "game"}
            assert recipe.rounds == float(stated.get("rounds", recipe.rounds))
            read_or_refused(Setup.of, path, {})


@pytest.mark.parametrize("name", ["gridworld", "tank-neural", "soccer-classic"])
def test_any_value_for_any_setting(name):
    settings = Setup.of(name, {}).recipe.model_dump(mode="json")
    for draws in dice(50):
        key, value = draws.choice(list(flattened(settings))), draws.choice(ODD_VALUES)
        typed = mangled(json.dumps(value).encode(), draws).decode(errors="surrogateescape")
        read_or_refused(Setup.of, name, {key: value})
        read_or_refused(Setup.of, name, {key: parse_value(typed)})


def test_any_change_to_the_course_of_a_training():
    stages = [{"until": 3, "learner": {"alpha": 0.5}, "game": {"battle_rounds": 2}}, {"until": 5, "melee": True}]
    course = {"stages": stages, "checks": {"every": 4, "rounds": 2, "keep_best": True}, "worlds": 3, "shards": 2}
    for draws in dice(60):
        if isinstance(settings := alter(json.loads(json.dumps(course)), draws), dict):
            read_or_refused(partial(qarena.train, "gridworld", rounds=8, settings=settings | {"evaluation_rounds": 0}))


@pytest.mark.parametrize("path", sorted((DATA / "inputs").glob("*.battle")), ids=lambda path: path.stem)
def test_a_mangled_battle_file(path):
    for draws in dice(100):
        damaged = written("b.battle", mangled(path.read_bytes(), draws))
        if battle := read_or_refused(read_battle, damaged, naming="b.battle"):
            assert 400 <= battle.width <= 5000
            assert battle.rounds > 0 < battle.cooling
            assert len(battle.starts) <= len(battle.robots) > 0


def some_table(draws):
    shape = tuple(draws.randint(2, 4) for _ in range(draws.randint(2, 4)))
    generator = np.random.default_rng(draws.getrandbits(32))
    values = generator.normal(size=shape) * 10.0 ** generator.integers(-7, 7, shape) * generator.integers(0, 4, shape)
    values.flat[draws.randrange(values.size)] = 0.25  # so that one value at least is plainly no count
    return values, generator.integers(0, 2000, shape)


def as_someone_saves_it(values, visits, draws):
    """A table in one of the layouts that the manual lists."""
    separator, mark = draws.choice([(s, m) for s in (",", ", ", ";", "\t", " ", "   ", "|") for m in ".,"])
    quote = '"' if mark in separator or draws.random() < 0.1 else ""
    first, counted, layout = draws.randint(0, 1), draws.random() < 0.5, draws.choice(["flat", "keys", "rows", "rows"])
    rows = []
    for cell in np.ndindex(values.shape):
        indices, value = [str(index + first) for index in cell], str(values[cell]).replace(".", mark)
        before = {"flat": [], "keys": ["".join(indices)], "rows": indices}[layout]
        rows.append([*before, value, *[str(visits[cell])] * (counted and layout == "rows")])
    if layout != "flat" and draws.random() < 0.5:
        draws.shuffle(rows)
    if layout == "rows" and draws.random() < 0.5:
        rows.insert(0, [*"abc"[: values.ndim - 1], "action", draws.choice(["value", "Q"]), *["Visits"] * counted])
        for column in range(values.ndim - 1, len(rows[0])):  # these may stand anywhere
            place = draws.choice([column, draws.randint(0, column)])
            for row in rows:
                row.insert(place, row.pop(column))
    for _ in range(draws.choice([0, 0, 3])):
        rows.insert(draws.randint(0, len(rows)), [""] * draws.choice([0, len(rows[-1])]))
    rows = [["Run 3 of my table"], []] * draws.randint(0, 1) + rows
    lines = [separator.join(quote + field + quote for field in row) for row in rows]
    end = draws.choice(["\n", "\r\n", "\r"])
    return (end.join(lines) + end * draws.randint(0, 2)).encode(draws.choice(["utf-8", "utf-8-sig"]))


def test_a_table_reads_the_same_however_it_is_saved():
    for draws in dice(200):
        values, visits = some_table(draws)
        table = read_table(written("t.txt", as_someone_saves_it(values, visits, draws)), values.shape)
        assert table.values.tobytes() == values.tobytes()
        assert table.visits is None or np.array_equal(table.visits, visits)


def test_damage_to_a_table_stays_in_the_lines_that_it_hit():
    for draws in dice(250):
        values, visits = some_table(draws)
        whole = as_someone_saves_it(values, visits, draws)
        path, shape = written("t.txt", mangled(whole, draws)), draws.choice([values.shape, None])
        table = read_or_refused(read_table, path, shape, naming="t.txt")
        if table and table.values.shape == values.shape:
            hit = Counter(whole.splitlines()) - Counter(path.read_bytes().splitlines())
            renamed = any(b"action" in line for line in hit)
            assert renamed or np.count_nonzero(table.values != values) <= hit.total()


def rezipped(content, draws):
    """An archive that is sound in itself, with one damaged member."""
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(result, "w") as new:
        victim = draws.choice(old.namelist())
        for name in old.namelist():
            member = old.read(name)
            new.writestr(name, mangled(member[:128], draws) + member[128:] if name == victim else member)
    return result.getvalue()


def test_a_mangled_numpy_table():
    for draws in dice(200):
        (values, visits), file = some_table(draws), io.BytesIO()
        draws.choice([np.savez, np.savez_compressed])(file, values=values, visits=visits)
        damage = draws.choice([mangled, rezipped])
        path = written("t.npz", damage(file.getvalue(), draws))
        if table := read_or_refused(read_table, path, values.shape, naming="t.npz"):
            assert damage is rezipped or np.array_equal(table.values, values)


@pytest.mark.parametrize(
    "name", ["tanks/traces/11_double_kill.jsonl.gz", "royale/traces/07_disabled.jsonl.gz", "soccer/spins.jsonl.gz"]
)
def test_a_damaged_trace(name):
    lines = gzip.decompress((DATA / name).read_bytes()).splitlines(keepends=True)
    text = b"".join(lines[:1] if "soccer" in name else lines)
    packed = gzip.compress(text, mtime=0)
    [whole] = qarena.verify(written("t.jsonl.gz", packed))
    for draws in dice(25):
        if verdicts := read_or_refused(qarena.verify, written(whole.name, mangled(packed, draws)), naming=whole.name):
            assert verdicts == [whole]
        lines = text.splitlines()
        number = draws.choice([0, -1, draws.randrange(len(lines))])
        lines[number] = altered(lines[number], draws)
        for content in (b"\n".join(lines), mangled(text, draws)):
            read_or_refused(lambda path: str(*qarena.verify(path)), written("t.jsonl", content), naming="t.jsonl")


def test_a_damaged_recording_of_tank_royale():
    packed = (DATA / "royale" / "two-rounds.battle.gz").read_bytes()
    text = gzip.decompress(packed)
    for draws in dice(40):
        lines = text.splitlines()
        number = draws.choice([0, draws.randrange(len(lines) // 2)])
        lines[number] = altered(lines[number], draws)
        content = draws.choice([mangled(packed, draws), *map(gzip.compress, (b"\n".join(lines), mangled(text, draws)))])
        read_or_refused(lambda path: qarena.watch(path).html, written("r.battle.gz", content), naming="r.battle.gz")


def test_a_damaged_team_of_tank_royale():
    for name in ("Leader", "Team"):
        Path(name).mkdir()
    whole = json.dumps({"name": "Team", "teamMembers": ["Leader", "Leader"]}).encode()
    for draws in dice(60):
        written("Team/Team.json", draws.choice([mangled, altered])(whole, draws))
        members = read_or_refused(team_members, Path("Team"), naming="Team.json")
        assert set(members or ()) <= {Path("Leader").resolve()}


def test_a_damaged_recording_of_senses():
    [path] = qarena.record("Orbiter", vs="Fire", rounds=1)
    whole, turns = path.read_bytes(), read_recording(path).turns
    for draws in dice(60):
        damage = draws.choice([mangled, rezipped])
        if found := read_or_refused(read_recording, written("r.npz", damage(whole, draws)), naming="r.npz"):
            assert damage is rezipped or np.array_equal(found.turns, turns)


def opened(folder):
    run = qarena.load(folder)
    json.dumps([run.summary(), run.settings, [axis.labels for axis in run.space.axes.values()]])
    return run.arrays, run.history()


@pytest.fixture(scope="module")
def of_todays_format(tmp_path_factory):
    """A network with stages, past selves and checks, so that its files hold all that a run can."""
    settings = {"learner.values": "network", "learner.network.hidden": [4], "worlds": 2, "evaluation_rounds": 2}
    settings |= {"stages": [{"until": 10, "opponents": ["Fire"]}], "pool.every": 10, "checks.every": 10}
    return qarena.train(vs=["Fire", "past"], rounds=30, settings=settings, out=tmp_path_factory.mktemp("run")).folder


@pytest.mark.parametrize("kind", ["table", "network", "cases", "tank", "today"])
@pytest.mark.parametrize("name", ["run.json", "values.npz", "rounds.csv", "evaluation.json"])
def test_a_damaged_file_of_a_run(kind, name, of_todays_format):
    path = (
        shutil.copytree(of_todays_format if kind == "today" else DATA / "runs" / "format-1" / kind, Path("my-run"))
        / name
    )
    whole, (arrays, history) = path.read_bytes(), opened("my-run")
    for draws in dice(25):
        damage = draws.choice([mangled, {".npz": rezipped, ".json": altered}.get(path.suffix, mangled)])
        path.write_bytes(damage(whole, draws))
        if found := read_or_refused(opened, "my-run", naming="my-run"):
            assert np.array_equal(found[1]["round"], history["round"])
            assert damage is rezipped or all(np.array_equal(found[0][key], arrays[key]) for key in found[0])


@pytest.mark.parametrize("name", ["values.npz", "rounds.csv"])
def test_resuming_a_damaged_run_keeps_all_that_could_be_read_before(name):
    whole = qarena.train("gridworld", rounds=10, settings={"evaluation_rounds": 0}).folder
    for draws in dice(30):
        path = shutil.copytree(whole, Path("my-run"), dirs_exist_ok=True) / name
        path.write_bytes((rezipped if name == "values.npz" else mangled)(path.read_bytes(), draws))
        before = read_or_refused(opened, "my-run")
        if before and name == "values.npz" and qarena.load("my-run").checkpoint != qarena.load(whole).checkpoint:
            continue  # this is another run, not a damaged one
        if read_or_refused(partial(qarena.train, resume="my-run", rounds=1)) and before:
            assert opened("my-run")[1]["length"][:-1].tolist() == before[1]["length"].tolist()


@pytest.mark.parametrize(
    ("read", "start", "size"),
    [
        (partial(read_recipe, settings={}), b"[task]\nx", MAX_RECIPE_BYTES),
        (read_battle, b"robocode.battle.selectedRobots=a\nrobocode.battle.initialPositions=", MAX_FILE_BYTES),
        (read_table, b"", 500_000),
        (read_table, b"0,0,0,5,1\n1", 500_000),
    ],
    ids=["recipe", "battle", "table", "table's second row"],
)
def test_a_long_file_of_one_scrap_over_and_over(read, start, size):
    for scrap in (b"1", b"1,", b"(,", b".a", b'"1', b"1 ", b" ", b"\n", b"=[", b"\\\n"):
        path = written("long", start + scrap * ((size - len(start) - 3) // len(scrap)) + b"=1\n")
        read_or_refused(read, path, naming="long")
