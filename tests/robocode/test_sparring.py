"""Training against robots that the real engine runs."""

import itertools
import shutil
import warnings

import gymnasium
import numpy as np
import psutil
import pytest
from robocode.real_game import build_robots, needs_robocode

import qarena
import qarena.envs
from qarena.core.random import derive
from qarena.engines.robocode.battle import GENEROUS_TURN_LIMIT, play_battle
from qarena.errors import InputError, Interrupted
from qarena.lab.arena.bout import ENGINE_STREAM
from qarena.lab.arena.real_arena import arena_for
from qarena.lab.engine_pool import keeping_engines_warm
from qarena.lab.runs.folders import files_in
from qarena.lab.sweeps.cluster import finish_packed
from qarena.lab.training.setup import Setup

pytestmark = needs_robocode

ROBOTS = {
    "Rammer": """public void run() { while (true) turnRadarRight(45); }
        public void onScannedRobot(ScannedRobotEvent e) { setTurnRight(e.getBearing()); setAhead(90); setFire(2); }""",
    "Thrower": 'public void run() { execute(); throw new IllegalStateException("no table"); }',
    "Hanger": """public void run() {
        execute();
        try { Thread.sleep(Long.MAX_VALUE); } catch (InterruptedException stopped) {}
    }""",
    "Unborn": 'public Unborn() { throw new IllegalStateException("table is missing"); }',
}
SMALL = {"game.field": "400x400", "game.cooling": 0.5, "game.battle_rounds": 2, "evaluation_rounds": 0}

# Every sense goes into one number that decides every order, so the least difference changes the whole battle.
SENSITIVE = """
from qarena import Range, Record, tanks

STATE = {"digest": Range(0, 1, bins=2)}
ACTIONS = ["ahead", "back"]

class Memory(Record):
    digest: float

def observe(robot, memory):
    total = robot.time + robot.others + robot.x + robot.y + robot.heading + robot.gun_heading + robot.radar_heading
    total += robot.velocity + robot.energy + robot.gun_heat + robot.field_width + robot.cooling_rate
    total += robot.distance_remaining + robot.turn_remaining + robot.gun_turn_remaining + robot.radar_turn_remaining
    for index in range(robot.event_count):
        e = robot.events[index]
        total = 0.7 * total + e.kind + e.other + e.bearing + e.distance + e.heading + e.velocity + e.energy + e.my_fault
        total += e.bullet.x + e.bullet.y + e.bullet.heading + e.bullet.power
        total += e.other_bullet.x + e.other_bullet.y + e.other_bullet.heading + e.other_bullet.power
    memory.digest = (1e6 * (total + memory.digest)) % 1.0

def state(robot, memory):
    return (memory.digest,)

def act(robot, memory, action):
    tanks.set_ahead(robot, 150.0 if action == 0 else -40.0)
    tanks.set_turn(robot, memory.digest - 0.3)
    tanks.set_max_velocity(robot, 6.0 + 3.0 * memory.digest)
    tanks.set_max_turn_rate(robot, 0.05 + 0.2 * memory.digest)
    tanks.set_adjust_gun_for_body(robot, memory.digest > 0.3)
    tanks.set_adjust_radar_for_gun(robot, memory.digest > 0.5)
    tanks.set_adjust_radar_for_body(robot, memory.digest > 0.7)

def steer(robot, memory):
    tanks.set_gun_turn(robot, memory.digest - 0.4)
    tanks.set_radar_turn(robot, 2.0 * memory.digest)
    if memory.digest > 0.8:
        tanks.set_fire(robot, 15.0 * (memory.digest - 0.8))
    if memory.digest < 0.1:
        tanks.scan(robot)

def reward(robot):
    return robot.damage_dealt - robot.damage_taken + robot.velocity
"""


@pytest.fixture(scope="module")
def jars(tmp_path_factory):
    return build_robots(tmp_path_factory.mktemp("robots"), ROBOTS)


@pytest.fixture(scope="module", autouse=True)
def warm():
    with keeping_engines_warm():
        yield
    assert not engines()


def engines():
    return [child for child in psutil.Process().children() if child.name().startswith("java")]


def train(out, vs, rounds, settings=(), **options):
    settings = SMALL | dict(settings)
    return qarena.train(vs=vs, rounds=rounds, settings=settings, out=out, trust_robots=True, **{"jobs": 1} | options)


def opponents_met(run):
    return [line.split(",")[1] for line in (run.folder / "rounds.csv").read_text().splitlines()[1:]]


class AtRound(qarena.Watcher):
    def __init__(self, number, do):
        super().__init__()
        self.left, self.do = number, do

    def advance(self, count):
        self.left -= count
        if self.left <= 0 and self.do:
            do, self.do = self.do, None
            do(self)


def test_a_driven_run_and_its_exported_jar_play_the_very_same_battles(jars, tmp_path):
    (tmp_path / "sensitive.py").write_text(SENSITIVE)
    (tmp_path / "sensitive.toml").write_text('[task]\nsource = "sensitive.py"\nhold = 5')
    run = train(tmp_path / "run", jars["Rammer"], 2, recipe=tmp_path / "sensitive.toml")
    assert np.diff(run.arrays["values"]).all()  # so that no tie is left to chance
    jar, rounds = qarena.export(run, tmp_path / "run.jar"), 4
    for names, entrants in [
        ([str(jars["Rammer"])], [jars["Rammer"]]),
        (["real:SpinBot", "Walls", "RamFire"], ["sample.SpinBot", "sample.Walls", "sample.RamFire"]),
    ]:
        asked = SMALL | {"game.battle_rounds": rounds, "opponents": names, "melee": True}
        setup = Setup.of(tmp_path / "sensitive.toml", asked, trust=True)
        arena = arena_for(setup.game, setup.game_settings, setup.lineups(run.player()), seed=7)
        log = np.concatenate(list(arena.stints(rounds)))
        arena.close()
        seed = derive(derive(derive(7, 0), 0), ENGINE_STREAM)
        exported = play_battle(
            [jar, *entrants], rounds, (400, 400), 0.5, seed=seed, turn_limit=GENEROUS_TURN_LIMIT, trust=True
        )
        assert [played.turns for played in exported.rounds] == log["length"].tolist()
        assert [played.winner for played in exported.rounds] == log["winner"].tolist()
        assert [list(played.scores) for played in exported.rounds] == log["results"]["score"][
            :, : len(names) + 1
        ].tolist()
        assert log["results"]["tallies"][:, 0, :4].sum(axis=0).all()


def test_a_recording_of_a_real_battle_has_every_turn_and_event(jars, tmp_path):
    run = train(tmp_path / "run", jars["Rammer"], 0)
    rules = {"game.battle_rounds": 2}
    (path,) = qarena.record(run, vs=jars["Rammer"], settings=rules, out=tmp_path / "tapes", trust_robots=True)
    found = qarena.run_over(run, path, each_turn=["robot.time", "robot.died", "robot.won", "robot.enemy.seen"])
    assert (path.name, found.battles["opponent"][0]) == ("Rammer-0001.senses.npz", "Rammer.jar")
    for number in range(2):
        turns = {name: column[found.turns["round"] == number] for name, column in found.turns.items()}
        assert turns["robot.time"].tolist() == list(range(len(turns["round"])))
        assert np.flatnonzero(turns["robot.died"] | turns["robot.won"]).tolist() == [turns["robot.time"][-1]]
        assert turns["robot.enemy.seen"].any()


def test_a_pool_mixes_jars_with_simulated_opponents_and_the_run_keeps_its_jars(jars, tmp_path):
    (folder := tmp_path / "pool").mkdir()
    shutil.copy(jars["Rammer"], folder)
    with pytest.raises(Interrupted):
        train(tmp_path / "run", [folder, "Fire"], 10**6, {"evaluation_rounds": 2}, watcher=AtRound(4, stop), jobs=2)
    shutil.rmtree(folder)
    stopped = qarena.load(tmp_path / "run").checkpoint.rounds
    run = qarena.train(resume=tmp_path / "run", rounds=3, jobs=1, trust_robots=True)
    assert run.recipe.opponents == ["opponents/0/Rammer.jar", "Fire"]
    assert run.history()["round"].tolist() == list(range(1, stopped + 4))
    assert run.history()["length"].sum() == run.checkpoint.steps
    assert set(opponents_met(run)) == {"Rammer.jar", "Fire"}
    ours, rammer = run.evaluations[0]["trained"]["players"]
    assert ours["shots"] > 0 and "shots" not in rammer
    assert (rammer["name"], rammer["errors"]) == ("Rammer.jar", 0) and rammer["score"] > 0


def stop(watcher):
    watcher.stop.set()


def test_robots_that_misbehave_are_named_and_training_goes_on(jars, tmp_path):
    pool = [jars[name] for name in ("Unborn", "Thrower", "Hanger")]
    with pytest.warns(UserWarning) as told:
        run = train(tmp_path / "run", pool, 2, {"game.battle_rounds": 1})
    assert opponents_met(run) == ["Thrower.jar", "Hanger.jar"]
    words = "\n".join(str(warning.message) for warning in told)
    assert "Unborn.jar was left out" in words and "table is missing" in words
    assert "Thrower.jar did not always play as it should (errors: 1" in words and "no table" in words
    assert "Hanger.jar did not always play" in words and "It stopped acting after turn 1" in words


def test_a_dead_engine_is_started_again_and_nothing_learned_is_lost(jars, tmp_path):
    def kill(watcher):
        for engine in engines():
            engine.kill()

    with pytest.warns(UserWarning, match="Against Rammer.jar, the engine failed and was started again"):
        run = train(tmp_path / "run", jars["Rammer"], 40, {"game.battle_rounds": 40}, watcher=AtRound(2, kill))
    assert run.checkpoint.rounds == len(opponents_met(run)) == 40
    assert (run.history()["score"] + run.history()["opponent_score"]).all()  # the round that was cut off is not there
    hold = run.recipe.task.hold
    assert run.arrays["visits"].sum() >= (run.history()["length"] // hold).sum()


def test_what_cannot_be_played_is_refused_before_a_folder_is_made(jars, tmp_path):
    for vs, settings, cause in [
        (jars["Unborn"], {}, r"(?s)Unborn\.jar: Robocode did not load.*table is missing"),
        (tmp_path / "gone.jar", {}, "No such file"),
        ("real:Fier", {}, "Did you mean 'Fire'"),
        ([jars["Rammer"], "self"], {"melee": True}, "only the samples can be opponents inside Robocode"),
        (jars["Rammer"], {"game.cooling": 0.05}, "cooling rate from 0.1"),
    ]:
        with pytest.raises(InputError, match=cause):
            train(tmp_path / "run", vs, 1, settings)
        assert not (tmp_path / "run").exists()


def test_a_sweep_ranks_its_runs_against_a_jar(jars, tmp_path):
    settings = SMALL | {"evaluation_rounds": 1}
    grid = {"learner.alpha": [0.1, 0.5]}
    sweep = qarena.sweep(
        "tank-classic", grid, seeds=1, vs=jars["Rammer"], rounds=2, settings=settings, out=tmp_path, trust_robots=True
    )
    assert len(sweep.standings()) == 2
    assert [each.evaluations[0]["opponent"] for each in sweep.runs] == ["Rammer.jar"] * 2


def test_a_worker_without_the_users_files_can_finish_a_run(tmp_path):
    setup = Setup.of("tank-classic", SMALL | {"rounds": 2, "opponents": ["real:Fire"]})
    run = setup.create(tmp_path / "run", setup.new_learner())
    files = {path.as_posix(): (run.folder / path).read_bytes() for path in files_in(run)}
    assert finish_packed("run", files)["rounds.csv"].count(b"real:Fire") == 2


def test_gymnasium_repeats_a_seeded_battle_and_survives_its_engine(jars):
    def episode(seed=None, most=None):
        seen = [env.reset(seed=seed)[0].tolist()]
        for number in itertools.islice(itertools.count(), most):
            observation, _, terminated, truncated, info = env.step(number % 4)
            seen.append(observation.tolist())
            if terminated or truncated:
                return seen, truncated, info
        return seen, None, {}

    env = gymnasium.make("qarena/Tank-v0", opponent=jars["Rammer"], settings=SMALL, trust_robots=True)
    first, truncated, info = episode(seed=1)
    assert not truncated and info["score"] > 0
    assert episode(most=2)[0] != first[:3]  # a round that is left in the middle
    assert episode(seed=1)[0] == first
    env.reset()
    for engine in engines():
        engine.kill()
    assert any(env.step(0)[3] for _ in range(3))
    assert episode(seed=1)[0] == first
    with warnings.catch_warnings(record=True) as told:
        env.close()
    assert "the engine failed" in str(told[0].message)
