"""This module has all that a tank task may use: the robot, its commands, the rules, and common skills.

Lengths are in pixels, and times are in turns. Angles are in radians, clockwise from north.
"""

from qarena.core.sketch import draw_circle, draw_line, draw_point
from qarena.games.tanks.degrees import from_royale_direction, from_royale_turn, royale_direction, royale_turn
from qarena.games.tanks.events import (
    BULLET_HIT,
    BULLET_HIT_BULLET,
    BULLET_MISSED,
    DEATH,
    HIT_BY_BULLET,
    HIT_ROBOT,
    HIT_WALL,
    ROBOT_DEATH,
    SCANNED_ROBOT,
    WIN,
    Event,
    Shot,
)
from qarena.games.tanks.robot import (
    Enemy,
    Robot,
    resume,
    scan,
    send,
    set_adjust_gun_for_body,
    set_adjust_radar_for_body,
    set_adjust_radar_for_gun,
    set_ahead,
    set_back,
    set_fire,
    set_gun_turn,
    set_max_turn_rate,
    set_max_velocity,
    set_radar_turn,
    set_turn,
    stop,
)
from qarena.games.tanks.rules import (
    ACCELERATION,
    DECELERATION,
    GUN_TURN_RATE,
    HALF_SIZE,
    MAX_POWER,
    MAX_ROBOTS,
    MAX_TURN_RATE,
    MAX_VELOCITY,
    MIN_POWER,
    RADAR_RANGE,
    RADAR_TURN_RATE,
    START_ENERGY,
    bullet_damage,
    bullet_refund,
    bullet_speed,
    gun_heat,
    max_turn_rate,
    next_velocity,
    wall_damage,
)
from qarena.games.tanks.senses import note_enemy
from qarena.games.tanks.skills.common import (
    along_walls,
    centre_distance,
    circular_aim,
    direction_to,
    drive_towards,
    enemy_closing,
    enemy_sideways,
    linear_aim,
    lock_radar,
    orbit,
    point_gun,
    room,
    shoot,
    wall_distance,
)
from qarena.games.tanks.skills.moves import ahead, back, fire, turn, turn_gun, turn_radar
from qarena.games.tanks.skills.prediction import Motion, advance, orbit_course, set_motion, skirt_walls, turned
from qarena.games.tanks.skills.trails import Sighting, Trail, Trails, keep_trails, launch_enemy_wave, sighting
from qarena.games.tanks.skills.waves import (
    Wave,
    crossing,
    direction_of,
    enemy_bullet,
    factor_at,
    factor_of,
    furthest_factor,
    has_passed,
    is_on_wave,
    launch,
    own_bullet,
    radius,
    shadow,
)

__all__ = [  # noqa: RUF022  # by subject, which is the order of the reference
    # What a tank senses
    "Robot", "Enemy", "Event", "Shot", "WIN", "ROBOT_DEATH", "BULLET_MISSED", "BULLET_HIT_BULLET", "BULLET_HIT",
    "HIT_ROBOT", "HIT_WALL", "HIT_BY_BULLET", "SCANNED_ROBOT", "DEATH",
    # Commands
    "set_ahead", "set_back", "set_turn", "set_gun_turn", "set_radar_turn", "set_fire", "set_max_velocity",
    "set_max_turn_rate", "set_adjust_gun_for_body", "set_adjust_radar_for_body", "set_adjust_radar_for_gun", "stop",
    "resume", "scan",
    # Teams
    "send", "note_enemy",
    # Moves that wait
    "ahead", "back", "turn", "turn_gun", "turn_radar", "fire",
    # Skills
    "lock_radar", "point_gun", "shoot", "linear_aim", "circular_aim", "drive_towards", "orbit", "along_walls",
    "direction_to", "centre_distance", "wall_distance", "room", "enemy_sideways", "enemy_closing",
    # Drawing
    "draw_point", "draw_line", "draw_circle",
    # The rules
    "HALF_SIZE", "START_ENERGY", "MAX_VELOCITY", "ACCELERATION", "DECELERATION", "MAX_TURN_RATE", "GUN_TURN_RATE",
    "RADAR_TURN_RATE", "RADAR_RANGE", "MIN_POWER", "MAX_POWER", "MAX_ROBOTS", "bullet_speed", "bullet_damage",
    "bullet_refund", "gun_heat", "wall_damage", "max_turn_rate", "next_velocity",
    # Waves and prediction
    "Trails", "Trail", "Sighting", "keep_trails", "sighting", "Wave", "launch", "launch_enemy_wave", "radius",
    "has_passed", "factor_of", "factor_at", "direction_of", "crossing", "furthest_factor", "own_bullet", "enemy_bullet",
    "is_on_wave", "shadow", "Motion", "set_motion", "advance", "orbit_course", "skirt_walls", "turned",
    # Tank Royale's angles
    "royale_direction", "royale_turn", "from_royale_direction", "from_royale_turn",
]  # fmt: skip
