"""This module has the senses of a duellist: both tanks' waves, and the cases that a battle has shown.

A task keeps `Waves` in its `Memory` and `Cases` in its `Battle`, and calls `watch` in each turn. Cases are recalled as
*profiles*, which give a chance to each guess factor of a wave. Nothing here chooses where to drive or to aim.

To follow a shot through the source: `situations` describes it, `tracking` sees how it ends, and `studies` keeps it as a
case and recalls it in `profiles`. `threats` guesses where the enemy's bullets are, `paths` finds where a drive would
meet them, and `firing` starts the tank's own waves.
"""

from qarena.duel.firing import (
    HALF_WIDTH,
    LAST_ENERGY,
    aim,
    can_afford,
    fire,
    half_width,
    is_loaded,
    may_still_hit,
    next_shot,
    start_own_wave,
)
from qarena.duel.paths import Leg, Path, begin_path, course, drive, extend_path, turns_to_impact
from qarena.duel.profiles import BIN_WIDTH, BINS, Profile, bin_of, blur, factor_of, mass, place_of
from qarena.duel.settings import Settings
from qarena.duel.situations import FEATURE_NAMES, Situation, Watch, room_towards, situation_at, visited_factor
from qarena.duel.studies import VIEWS, Study, recall, skill
from qarena.duel.threats import (
    BULLETS,
    GUESS_NAMES,
    GUESSES,
    NEVER,
    Beliefs,
    Bullet,
    Threat,
    exposure,
    simple_aim,
    trust,
)
from qarena.duel.tracking import COMING, OURS, THEIRS, THREATS, Cases, Waves, situation_of, watch, weigh_threats

__all__ = [  # noqa: RUF022  # by subject, which is the order of the reference
    # Keeping watch
    "Settings", "Waves", "Cases", "watch", "OURS", "THEIRS",
    # Waves and their situations
    "Watch", "Situation", "situation_at", "room_towards", "visited_factor", "FEATURE_NAMES",
    # Cases and profiles
    "Study", "recall", "skill", "VIEWS", "Profile", "blur", "mass", "bin_of", "place_of", "factor_of",
    "BINS", "BIN_WIDTH",
    # The enemy's bullets
    "Threat", "weigh_threats", "situation_of", "exposure", "simple_aim", "Beliefs", "trust", "THREATS", "COMING",
    "GUESSES", "GUESS_NAMES",
    # Driving
    "Leg", "course", "drive", "Path", "begin_path", "extend_path", "turns_to_impact",
    # Firing
    "fire", "start_own_wave", "next_shot", "aim", "is_loaded", "can_afford", "half_width", "Bullet", "may_still_hit",
    "BULLETS", "NEVER", "LAST_ENERGY", "HALF_WIDTH",
]  # fmt: skip
