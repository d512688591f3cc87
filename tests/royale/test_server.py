"""Exported bots, run by the game's own library, against a stand-in that plays recordings of the real server back."""

import gzip
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import psutil
import pytest
from royale import logged
from royale.arena import TRACES

import qarena
from qarena.core.links import call
from qarena.core.primitives import copy
from qarena.engines.engine import EngineError
from qarena.engines.royale import battle, connection, export, playing, recorder, server, sparring
from qarena.engines.royale.aboard import go_aboard
from qarena.errors import InputError
from qarena.games.tanks.royale.recordings.reenactment import Reenactment
from qarena.games.tanks.royale.recordings.traces import RecordedIntent, read_trace
from qarena.games.tanks.royale.world import client_of
from qarena.lab.arena.real_arena import arena_for
from qarena.lab.training.setup import Setup

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the server is not started on Windows")

RECORDING = TRACES.parent / "two-rounds.battle.gz"
PATIENT = 20.0
"""A turn's limit in seconds, so that no turn is skipped on a busy machine."""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("royale") / "run"
    return qarena.train("tank-classic", game="royale", rounds=200, settings={"evaluation_rounds": 0}, out=folder)


@pytest.fixture
def playback(here, monkeypatch):
    """Lets the stand-in play this trace, and checks afterwards that no process is left."""

    def choose(name):
        trace = TRACES / f"{name}.jsonl.gz"
        command = [sys.executable, str(Path(__file__).with_name("playback.py")), str(trace), str(here / "intents")]
        for module in (server, playing, connection, sparring):
            monkeypatch.setattr(module, "server_command", lambda: command)
        return read_trace(trace)

    before = set(psutil.Process().children(recursive=True))
    yield choose
    assert set(psutil.Process().children(recursive=True)) <= before


def play(*players, trace, turn_limit=PATIENT):
    header = trace.header
    settings = {"rounds": header.number_of_rounds, "game.field": [header.arena_width, header.arena_height]}
    return playing.play_on_server(players, settings, qarena.Watcher(), turn_limit=turn_limit)


def intents_of(number):
    notes = map(json.loads, Path("intents").read_text().splitlines())
    return {(round_, turn): RecordedIntent(**intent).orders() for round_, turn, bot, intent in notes if bot == number}


def foreign_bot(name, body):
    """A bot as a user writes one."""
    Path(name).mkdir()
    Path(name, f"{name}.json").write_text(json.dumps({"name": name, "version": "1", "authors": ["A user"]}))
    head = f"import subprocess, sys, time\nfrom robocode_tank_royale.bot_api import Bot\nclass {name}(Bot):\n"
    Path(name, f"{name}.py").write_text(f"{head}    def run(self):\n        {body}\n{name}().start()\n")
    return name


def check_intents(run, trace):
    """The first bot must have answered each tick as the compiled task answers the simulator's."""
    sent, aboard, simulator = intents_of(0), go_aboard(run.player(), compiled=True), Reenactment(trace.header)
    for turn in trace.turns:
        simulator.play(turn)
        if turn.turn == 1:
            call(aboard.begin_round)
        intent, robot, overshooting = (
            type(aboard.client.intent)(),
            type(aboard.client.robot)(),
            aboard.client.overshooting,
        )
        copy(robot, aboard.client.robot)
        copy(intent, aboard.client.intent)
        copy(aboard.client, client_of(simulator.bots[0].robot))
        aboard.client.intent, aboard.client.direct, aboard.client.overshooting = intent, False, overshooting
        copy(aboard.client.robot, robot)
        call(aboard.take_tick)
        if not turn.ending:
            own = {name: getattr(aboard.client.intent, name) for name in RecordedIntent().orders()}
            assert sent[turn.round, turn.turn] == pytest.approx(own, abs=1e-9), (turn.round, turn.turn)
    assert sum(intent["firepower"] > 0 for intent in sent.values()) > 3


def test_an_export_answers_each_real_tick_as_the_compiled_task_answers_the_simulators(run, playback):
    trace = playback("12_three_rounds")
    qarena.export(run, "Mine", to="royale")
    result = play("Mine", "Target", trace=trace)
    check_intents(run, trace)

    published = {row["id"]: row for row in trace.turns[-1].ending.results}
    for player, bot in zip(result["players"], trace.header.bots, strict=True):
        row = published[bot.id]
        assert (player["score"], player["first_places"]) == (row["totalScore"], row["firstPlaces"])
        assert (player["wins"], player["skipped_turns"], player["errors"]) == (row["survival"] // 50, 0, 0)
    shots = sum(event["type"] == "BulletFiredEvent" for turn in trace.turns for event in turn.events)
    assert (result["steps"], sum(player["shots"] for player in result["players"])) == (len(trace.turns) - 3, shots)


def test_a_driven_seat_answers_as_an_export_does_and_gets_the_servers_results(run, playback, monkeypatch):
    trace = playback("12_three_rounds")
    monkeypatch.setattr(connection, "TURN_LIMIT", PATIENT)
    monkeypatch.setattr(connection, "REMINDER_SECONDS", PATIENT)
    field = [trace.header.arena_width, trace.header.arena_height]
    idle = foreign_bot("Idle", "while self.running: self.go()")
    setup = Setup.of("tank-classic", {"opponents": [idle], "game.battle_rounds": 3, "game.field": field})
    assert setup.game.name == "royale"
    with closing(arena_for(setup.game, setup.game_settings, setup.lineups(run.player()), seed=0)) as arena:
        log = np.concatenate(list(arena.stints(3)))
    check_intents(run, trace)
    published = {row["id"]: row["totalScore"] for row in trace.turns[-1].ending.results}
    assert log["results"]["score"].sum(axis=0)[:2].tolist() == [published[bot.id] for bot in trace.header.bots]
    assert log["length"].tolist() == [turn.turn - 1 for turn in trace.turns if turn.ending]
    kept = setup.create(Path("kept"), setup.new_learner())
    assert Setup.stored(kept).opponents[0].identity() == setup.opponents[0].identity()


def test_an_exported_sample_gives_the_intents_of_the_real_one(playback):
    trace = playback("samples/RamFire")
    number = [bot.scripted for bot in trace.header.bots].index(False)
    play("RamFire", "RamFire", trace=trace)
    sent = intents_of(number)
    for turn in trace.turns[1:]:
        assert sent[1, turn.turn - 1] == pytest.approx(turn.bots[number].intent.orders(), abs=1e-9), turn.turn


def test_a_bot_with_a_users_learner_goes_on_from_what_it_saved(playback):
    recipe = Path(__file__).parents[2] / "examples" / "own_network.toml"
    run = qarena.train(recipe, game="royale", rounds=2, settings={"evaluation_rounds": 0}, debug=True)
    qarena.export(run, "Own", to="royale", learn=True)
    trace, saved = playback("07_disabled"), [run.arrays]
    for battle_number in range(2):
        play("Own", *["Target"] * (len(trace.header.bots) - 1), trace=trace)
        saved.append(qarena.import_table("Own/learned.npz", f"back{battle_number}", recipe=recipe).arrays)
    first, second, third = (arrays["count"][0] for arrays in saved)
    assert third - second == second - first > 10
    assert saved[2]["before"][:second].tolist() == saved[1]["before"][:second].tolist()
    assert saved[2]["w1"].tolist() != saved[1]["w1"].tolist()


def test_a_bot_learns_as_the_compiled_learner_does_and_goes_on_from_what_it_saved(run, playback):
    trace = playback("07_disabled")
    learner = export.exported_player(qarena.load(run.folder), playing.GAME, learn=True)[0]
    logged.write_logging_bot(learner, Path("Learner"), 200)
    others = ["Target"] * (len(trace.header.bots) - 1)
    play("Learner", *others, trace=trace)
    log = logged.log_of(Path("Learner"))
    decisions, differences = logged.replay(learner, log, 200)
    assert (differences, log[-1][1]["seat"]["last"]) == ([], True)
    assert decisions > 10

    learned = qarena.import_table("Learner/learned.npz", "learned", recipe="tank-classic")
    assert learned.arrays["values"] == pytest.approx(learner.learner.arrays["values"], abs=1e-9)
    new_visits = learned.arrays["visits"].sum() - run.arrays["visits"].sum()
    assert new_visits > 10
    play("Learner", *others, trace=trace)
    with np.load("Learner/learned.npz") as saved:
        assert (saved["progress"][1], saved["visits"].sum()) == (202, run.arrays["visits"].sum() + 2 * new_visits)

    Path("Learner/learned.npz").write_bytes(b"damaged")
    with pytest.raises(EngineError, match=r"(?s)Learner stopped.*learned.npz cannot be used"):
        play("Learner", *others, trace=trace)
    assert Path("Learner/learned.npz").read_bytes() == b"damaged"


def test_a_bot_that_crashes_or_hangs_is_named_with_its_output(playback, monkeypatch):
    trace = playback("06_fire_assist")
    others = ["Target"] * (len(trace.header.bots) - 1)
    with pytest.raises(EngineError, match=r"(?s)Broken stopped, with exit status 1.*SyntaxError"):
        play(foreign_bot("Broken", "def"), *others, trace=trace)

    result = play(foreign_bot("Faulty", "1 / 0"), *others, trace=trace)["players"][0]
    assert (result["errors"], result["messages"]) == (1, ["ZeroDivisionError: division by zero"])

    monkeypatch.setattr(battle, "HUNG_TURNS", 10)
    stuck = foreign_bot("Stuck", "print('child', subprocess.Popen(['sleep', '600']).pid); time.sleep(600)")
    with pytest.raises(EngineError, match=r"(?s)Stuck has hung.*child \d+") as raised:
        play(stuck, *others, trace=trace, turn_limit=0.1)
    assert ends_soon(int(str(raised.value).split()[-1]))


def test_a_bot_that_never_joins_is_named(playback, monkeypatch):
    playback("01_duel_basic")
    Path("Absent").mkdir()
    Path("Absent/Absent.sh").write_text("echo thinking; sleep 600\n")
    with server.serving(False) as started:
        table = battle.Controller(started)
        monkeypatch.setattr(server, "PATIENCE", 1.0)
        with battle.running_bot("Absent", Path("Absent"), started) as program:
            started.programs.append(program)
            with pytest.raises(EngineError, match=r"(?s)Absent did not join.*thinking"):
                table.wait_for_bot()


def ends_soon(pid):
    deadline = time.monotonic() + 10
    while time.monotonic() < deadline:
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


def test_a_program_ends_even_if_qarena_is_killed():
    code = (
        "import os, time; from qarena.engines.royale.processes import running\n"
        "with running('A bot', ['sleep', '600'], '.', os.environ) as bot:\n"
        "    print(bot.process.pid, flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        pid = int(parent.stdout.readline())
        parent.send_signal(signal.SIGKILL)
    assert ends_soon(pid)


def test_the_recorder_writes_down_what_the_server_said(playback, here):
    trace = playback("01_duel_basic")
    (path,) = recorder.record(here, 1, seed=1)  # this seed asks for a duel
    fresh = read_trace(path)
    assert len(fresh.turns) == len(trace.turns)
    sent = intents_of(0)
    for ours, theirs in zip(fresh.turns, trace.turns, strict=True):
        assert (ours.bullets, ours.events, ours.ending) == (theirs.bullets, theirs.events, theirs.ending)
        assert [(bot.state, bot.events) for bot in ours.bots] == [(bot.state, bot.events) for bot in theirs.bots]
        assert ours.turn == 1 or ours.bots[0].intent.orders() == sent[1, ours.turn - 1]


def test_a_round_on_the_server_can_be_watched(playback, monkeypatch):
    trace = playback("samples/RamFire")
    recording = qarena.watch("RamFire", "Target", engine="royale").recording
    assert (recording.names, len(recording.frames)) == (["RamFire", "Target"], len(trace.turns))
    winner = [bot.state.energy >= 0 for bot in trace.turns[-1].bots].index(True)
    assert recording.outcome == f"{recording.names[winner]} wins"


def test_a_recording_of_the_game_is_watched_round_by_round(here):
    messages = [json.loads(line) for line in gzip.decompress(RECORDING.read_bytes()).splitlines()]
    for ending in (message for message in messages if message["type"] == "RoundEndedEventForObserver"):
        replay = qarena.watch(RECORDING, round=ending["roundNumber"], out="round.html")
        assert len(replay.recording.frames) == ending["turnNumber"]
        assert "destroyed" in replay.recording.frames[-1].standings
    assert "two-rounds.battle.gz · round 2" in Path("round.html").read_text("utf-8")
    with pytest.raises(InputError, match="has no round 3"):
        qarena.watch(RECORDING, round=3)
    with pytest.raises(InputError, match="only --round"):
        qarena.watch(RECORDING, seed=3)

    Path("cut.battle.gz").write_bytes(RECORDING.read_bytes()[:3000])
    with pytest.raises(InputError, match=r"cut.battle.gz, line \d+: the file is cut off"):
        qarena.watch("cut.battle.gz")
    messages[5]["botStates"][0]["x"] = "far"
    Path("odd.battle.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, messages[:9])).encode()))
    with pytest.raises(InputError, match=r"odd.battle.gz, line 6: .*botStates.0.x"):
        qarena.watch("odd.battle.gz")


def test_a_failed_download_names_the_other_way_to_the_server(monkeypatch, tmp_path):
    def offline(coordinates, folder):
        raise EngineError("Are you online?")

    monkeypatch.setattr(server, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(server, "fetch_jars", offline)
    with pytest.raises(EngineError, match=r"Are you online\? .*/releases, and set TANK_ROYALE_SERVER"):
        server.install()


def test_a_missing_server_is_explained(monkeypatch, tmp_path):
    monkeypatch.delenv("TANK_ROYALE_SERVER", raising=False)
    monkeypatch.setattr(server, "cache_folder", lambda: tmp_path)
    with pytest.raises(EngineError, match="qarena install royale"):
        qarena.play("Fire", "Walls", engine="royale")
