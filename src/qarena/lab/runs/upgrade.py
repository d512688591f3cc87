"""Reading runs of earlier formats. They are upgraded as they are opened, and on disk only when they train on.

The imports of their tasks are upgraded in `lab/task/interface.py`.
"""

import struct
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from qarena.errors import InputError
from qarena.lab.runs.store import FORMAT
from qarena.lab.runs.values import Values

FORMAT_1_SNAPSHOT = "snapshot"
FORMAT_1_RULES = {"tanks": {"version": "1.9.3.9"}} | {name: {"version": 1} for name in ("soccer", "avoid", "vss")}
"""The settings for the only rules that format 1 knew."""
REPLAY_COLUMNS = ("inputs", "actions", "returns", "discounts", "next_inputs", "next_actions", "next_forbidden")


def upgraded(description: dict[str, Any]) -> dict[str, Any]:
    """The content of a run.json of any format, as today's format has it."""
    if description["format"] > FORMAT:
        raise InputError("a newer qarena wrote it. Upgrade qarena to open it.")
    if description["format"] == 1:
        description = description | {"format": 2, "rules": 1, "origin": "", "task": {"interface": 1, "seal": None}}
        game = description["recipe"]["game"]
        game |= FORMAT_1_RULES.get(game.get("name", "tanks"), {})
    return description


def experience_in(values: Values, recipe: Mapping[str, Any], fresh: Mapping[str, NDArray[Any]]) -> dict[str, Any]:
    """The learner's experience. `recipe` is as it was stored, and `fresh` is a new learner's experience."""
    if FORMAT_1_SNAPSHOT not in values.names:
        return values.experience()
    if not fresh:
        return {}
    snapshot, learner = values.arrays([FORMAT_1_SNAPSHOT])[FORMAT_1_SNAPSHOT].tobytes(), recipe["learner"]
    found = _network_experience(snapshot, learner, fresh) if learner["values"] == "network" else {}
    return found | (_case_experience(snapshot, learner) if "next_eviction" in fresh else {})


# Format 1 kept experience only among the raw bytes of all records, with no names. A learner's fields follow
# some of its settings there, which the recipe knows. So a search for those settings finds the fields.

_RULES = ("q-learning", "sarsa", "expected-sarsa", "double-q")


def _after(snapshot: bytes, settings: bytes) -> int | None:
    start = snapshot.find(settings)
    return None if start < 0 else start + len(settings)


def _case_experience(snapshot: bytes, learner: Mapping[str, Any]) -> dict[str, Any]:
    cases = learner["cases"]
    settings = struct.pack("<qdd?", _RULES.index(learner["rule"]), learner["gamma"], cases["alpha"], cases["bootstrap"])
    clock = _after(snapshot, settings)  # a base of rules alone has no such settings, and evicts nothing
    return {"next_eviction": np.frombuffer(snapshot, "<i8", 1, clock + 8) if clock else np.zeros(1, np.int64)}


def _network_experience(snapshot: bytes, learner: Mapping[str, Any], fresh: Mapping[str, Any]) -> dict[str, Any]:
    own = learner["network"]
    rate = struct.pack("<dqd8xq", own["rate"], own["decay_rounds"], own["decay_to"], 2**62)
    pace = struct.pack("<dqqq", own.get("keep", 1.0), own["update_every"], own["warm_up"], own["target_every"])
    if (place := _after(snapshot, rate + pace)) is None:
        return {}
    room, parameters = min(own["batch"], own["replay"]), len(fresh["optimiser_means"])
    inputs, actions = (len(fresh[f"replay_{name}"]) // own["replay"] for name in ("inputs", "next_forbidden"))
    units = inputs + sum(own["hidden"]) + (actions if own["layout"] == "shared" else 1)
    batch_bytes = 24 + 32 * room + 8 * room * units + 4 * parameters
    # The names of the arrays in their order, and between them counts of bytes to skip.
    layout: list[str | int] = [8, "largest_return", "replay_stored", "replay_rng"]
    layout += [f"replay_{column}" for column in REPLAY_COLUMNS]
    layout += [batch_bytes + 9, "optimiser_steps", "optimiser_means", "optimiser_squares", "target_parameters"]
    found = {}
    for part in layout:
        if isinstance(part, int):
            place += part
        elif part in fresh:
            found[part] = np.frombuffer(snapshot, fresh[part].dtype, len(fresh[part]), place)
            place += fresh[part].nbytes
    return found
