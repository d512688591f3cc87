import gzip
import json
import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tanks.battlefield import DATA, TRACES

from qarena.errors import InputError
from qarena.files.json_lines import MAX_BYTES
from qarena.games.tanks.classic.recordings.verify import verify_trace

ALL = sorted(TRACES.rglob("*.jsonl.gz"))
SHORT = TRACES / "11_double_kill.jsonl.gz"


def text_of(path):
    return gzip.decompress(path.read_bytes())


def lines_of(path):
    return [json.loads(line) for line in text_of(path).splitlines()]


def written(folder, lines):
    path = folder / "round.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def numbers_in(holder):
    """(container, key) of each finite number."""
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, dict | list):
            yield from numbers_in(value)
        elif type(value) in (int, float) and math.isfinite(value):
            yield holder, key


def test_all_28_traces_are_here():
    assert len(ALL) == 28


@pytest.mark.parametrize("path", ALL, ids=lambda path: path.name.partition(".")[0])
def test_the_simulator_reproduces_a_recorded_round(path):
    verdict = verify_trace(path)
    assert (verdict.ok, verdict.difference, verdict.ties) == (True, None, 0)
    assert verdict.turns == lines_of(path)[-1]["turns"]


def test_a_difference_names_turn_robot_field_and_both_values(tmp_path):
    lines = lines_of(SHORT)
    state = lines[40]["robots"][1]["state"]
    true, state["gun_heat"] = state["gun_heat"], 7.5
    verdict = verify_trace(written(tmp_path, lines))
    assert not verdict.ok
    assert str(verdict) == (
        f"round.jsonl (Robocode 1.9.3.9): turn 40, robot 1, state.gun_heat: recorded 7.5, simulated {true}"
    )


@settings(max_examples=30)
@given(st.data())
def test_any_one_altered_output_fails_in_its_turn(tmp_path, data):
    lines = lines_of(SHORT)
    eventful = [line for line in lines[1:-1] if line["bullets"] or any(robot["events"] for robot in line["robots"])]
    line = data.draw(st.sampled_from(eventful))
    outputs = [line["bullets"], *([robot["state"], robot["events"]] for robot in line["robots"])]
    holder, key = data.draw(st.sampled_from([*numbers_in(outputs), (line, "idle_turns"), (line, "idle_energy")]))
    holder[key] += 1 if isinstance(holder[key], int) else 3e-9
    difference = verify_trace(written(tmp_path, lines)).difference
    assert difference.startswith(f"turn {line['turn']}, ")
    assert f"{key}: recorded {holder[key]}" in difference


@pytest.mark.parametrize("part", ["total", "survival", "bullet_damage", "ram_kill_bonus", "firsts", "thirds"])
def test_an_altered_score_fails(tmp_path, part):
    lines = lines_of(SHORT)
    lines[-1]["scores"][1][part] += 1
    assert f"robot 1, scores.{part}: " in verify_trace(written(tmp_path, lines)).difference


def test_a_sample_must_give_the_recorded_orders(tmp_path):
    lines = lines_of(TRACES / "samples" / "Fire.jsonl.gz")
    lines[9]["robots"][0]["intent"]["max_velocity"] = 7.0
    assert verify_trace(written(tmp_path, lines)).difference.startswith("turn 9, robot 0, intent.max_velocity")


def test_a_missing_event_fails(tmp_path):
    lines = lines_of(SHORT)
    lines[-2]["robots"][0]["events"].pop()
    assert "robot 0, events." in verify_trace(written(tmp_path, lines)).difference


def test_a_round_that_stops_early_fails_even_with_a_fitting_result(tmp_path):
    lines = lines_of(SHORT)
    lines[-1]["turns"] = 5
    assert verify_trace(written(tmp_path, [*lines[:6], lines[-1]])).difference.startswith("turn 5, round_over")


def test_a_tank_that_is_zapped_just_after_it_resumed_loses_its_orders():
    assert verify_trace(DATA / "zapped_after_resume.jsonl.gz").ok


def test_a_last_bit_tie_is_counted_and_does_not_hide_a_later_difference(tmp_path):
    lines = lines_of(TRACES / "samples" / "TrackFire.jsonl.gz")
    lines[0]["robots"][0]["heading"] += 3e-15
    verdict = verify_trace(written(tmp_path, lines))
    assert verdict.ok
    assert verdict.ties > 0
    lines[-2]["idle_energy"] += 3e-9
    assert "idle_energy" in verify_trace(written(tmp_path, lines)).difference


def test_a_trace_saved_on_windows_with_blank_lines_reads_the_same(tmp_path):
    path = tmp_path / "round.txt"
    path.write_bytes(b"\xef\xbb\xbf" + text_of(SHORT).replace(b"\n", b"\r\n\r\n"))
    assert verify_trace(path).ok


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "line 1: the file is empty"),
        (b"a,b\n1,2\n", "line 1: this is not JSON"),
        (b"\x89PNG\xff\xfe\x00", "line 1: this is not JSON"),
        (b"[" * 100_000, "line 1: this is not JSON"),
        (b'{"name": "x"}\n', "line 1: this is not a trace's header"),
        (b"".join(text_of(SHORT).splitlines(True)[:20]), "line 20: the trace is cut off"),
        (b"".join(text_of(SHORT).splitlines(True)[:20])[:-9], "line 20: this is not JSON"),
        (SHORT.read_bytes()[:3000], r"line \d+: the file is cut off"),
        (text_of(SHORT) * 2, "more lines follow the result"),
        (text_of(SHORT).replace(b'"turn":3,', b'"turn":4,'), "line 4: expected turn 3"),
        (text_of(SHORT).replace(b'"robot_order":[0,1]', b'"robot_order":[0,11]'), "robot_order must"),
        (text_of(SHORT).replace(b'"setFire"', b'"setFlame"'), "not a trace's turn .*calls"),
        (text_of(SHORT).replace(b'"scripted":true', b'"scripted":false'), "line 1: .* nor a sample"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_whole_trace_is_refused_with_file_and_line(tmp_path, content, message):
    path = tmp_path / "bad.jsonl"
    path.write_bytes(content)
    with pytest.raises(InputError, match=rf"bad\.jsonl, .*{message}"):
        verify_trace(path)


def test_a_small_file_that_unpacks_to_too_much_is_refused(tmp_path):
    path = tmp_path / "huge.gz"
    path.write_bytes(gzip.compress(b" " * 2**20) * (MAX_BYTES // 2**20 + 1))
    with pytest.raises(InputError, match="64 MB at most"):
        verify_trace(path)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"absent\.gz: No such file"):
        verify_trace(tmp_path / "absent.gz")
