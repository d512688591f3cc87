import gzip
import json

import pytest
from royale.arena import TRACES

import qarena
from qarena.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore:.*team messages")


def lines_of(name):
    return [json.loads(line) for line in gzip.decompress((TRACES / f"{name}.jsonl.gz").read_bytes()).splitlines()]


def verdict_on(lines, folder):
    path = folder / "changed.jsonl"
    path.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    (verdict,) = qarena.verify(path)
    return verdict


def test_all_recordings_replay_and_the_samples_give_their_intents():
    verdicts = qarena.verify(TRACES)
    assert [str(verdict) for verdict in verdicts if not verdict.ok or verdict.ties] == []
    assert (len(verdicts), sum(verdict.turns for verdict in verdicts)) == (22, 9410)


@pytest.mark.parametrize("name", ["graze", "full-circle"])
def test_a_beam_that_just_grazes_a_bot_and_a_direction_of_360_come_out_as_on_the_server(name):
    (verdict,) = qarena.verify(TRACES.parent / "fresh" / f"{name}.jsonl.gz")
    assert (verdict.difference, verdict.ties) == (None, 0)


def test_a_team_and_a_lone_bot_come_out_as_on_the_server_with_every_message():
    (verdict,) = qarena.verify(TRACES.parent / "fresh" / "team-and-loner.jsonl.gz")
    assert (verdict.difference, verdict.turns) == (None, 349)


def test_a_message_that_was_never_sent_is_a_difference(tmp_path):
    lines = lines_of("11_teams_droid")
    events = (event for line in lines[1:-1] for bot in line["bots"] if bot for event in bot["events"] or ())
    next(event for event in events if event["type"] == "TeamMessageEvent")["message"] = "forged"
    assert "forged" in verdict_on(lines, tmp_path).difference


def _nudge(record, key):
    record[key] += 1e-8 if isinstance(record[key], float) else 1


@pytest.mark.parametrize(
    ("change", "place"),
    [
        (lambda lines: _nudge(lines[59]["bots"][1]["state"], "x"), "turn 59, robot 1, state.x"),
        (lambda lines: _nudge(lines[59]["bots"][0]["events"][0], "speed"), "turn 59, robot 0, events.0.speed"),
        (lambda lines: lines[59]["bots"][0]["events"].clear(), "turn 59, robot 0, events.0"),
        (lambda lines: _nudge(lines[59]["bullets"][2], "y"), "turn 59, bullets.2.y"),
        (lambda lines: lines[59]["events"].pop(), "turn 59, events.1"),
        (lambda lines: _nudge(lines[-1]["results"][0], "bulletKillBonus"), "turn 410, results.0.bulletKillBonus"),
        (lambda lines: _nudge(lines[-1]["bots"][1], "rank"), "turn 410, robot 1, scores.rank"),
        (lambda lines: lines.pop(-2), "turn 409, round_over"),
        (lambda lines: lines[0].update(version="1.2.0"), "turn 410, robot 0, events"),  # no death was told
    ],
)
def test_a_changed_recording_fails_at_the_change(change, place, tmp_path):
    lines = lines_of("01_duel_basic")
    change(lines)
    assert verdict_on(lines, tmp_path).difference.startswith(f"round 1, {place}")


def test_a_sample_is_held_to_its_recorded_intents(tmp_path):
    lines = lines_of("samples/RamFire")
    (number,) = (number for number, bot in enumerate(lines[0]["bots"]) if not bot["scripted"])
    lines[40]["bots"][number]["intent"]["fireAssist"] = False  # this changes nothing else in that turn
    assert f"turn 40, robot {number}, intent.fire_assist" in verdict_on(lines, tmp_path).difference


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda lines: lines.pop(), "line 174: the trace is cut off"),
        (lambda lines: lines.pop(5), "line 6: expected turn 5 of round 1"),
        (lambda lines: lines.append(lines[1]), "more lines follow"),
        (lambda lines: lines[1]["bots"].__setitem__(0, None), "line 2: bots must list every bot"),
        (lambda lines: lines[0].update(arenaWidth=10**9), "line 1: .*arenaWidth"),
        (lambda lines: lines[0]["bots"][0].update(scripted=False), "'Scripted' is neither scripted nor a sample"),
        (lambda lines: lines[0]["bots"][0].update(id=lines[0]["bots"][1]["id"]), "two bots have the same id"),
        (lambda lines: lines[3]["bots"][0].update(intent={"turnRate": float("nan")}), "line 4: .*turnRate"),
    ],
)
def test_a_damaged_recording_is_refused_with_its_line(change, message, tmp_path):
    lines = lines_of("06_fire_assist")
    change(lines)
    with pytest.raises(InputError, match=message):
        verdict_on(lines, tmp_path)
