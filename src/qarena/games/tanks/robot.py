"""A tank as its own code knows it: all that a real Robocode robot can sense, and the commands it can give.

Read the fields, and change them only through the commands. The origin is the bottom left corner. Angles are
radians, clockwise from north. A command overwrites the last one of its kind, and lasts until it is carried
out. One whose argument is NaN is ignored.
"""

import math
from typing import Annotated

from qarena.core.geometry import clamp
from qarena.core.partial_lists import Filling
from qarena.core.records import Record
from qarena.games.post import EVERYONE, Inbox, Outbox
from qarena.games.tanks.events import MAX_EVENTS, Event
from qarena.games.tanks.rules import (
    MAX_POWER,
    MAX_ROBOTS,
    MAX_TURN_DEGREES,
    MAX_VELOCITY,
    MIN_POWER,
    Physics,
    gun_heat,
)


class Enemy(Record):
    """This is another robot, as it was when the radar last saw it. A task finds it in `robot.enemy`."""

    _read_only = True

    known: bool  # it has been seen in this round; until then all else is zero
    seen: bool  # it was seen in this turn
    dead: bool
    number: int  # its place in `Robot.enemies`, or for a mate in `Robot.mates`
    time: int  # when it was last seen
    x: float
    y: float
    distance: float
    bearing: float  # where it was, relative to one's own body: from -pi to pi
    direction: float  # the same from north: from 0 to 2 pi
    heading: float
    velocity: float
    energy: float
    turn_rate: float  # per turn, between the last two sightings
    fired: float  # the power of a shot that its energy gave away in this turn, or 0
    energy_change: float  # what our own bullets and collisions have done to its energy since


class Amounts(Record):
    distance: float
    turn: float
    gun_turn: float
    radar_turn: float


class LastTurn(Record):
    """What `perceive` needs to know of the turn before, since the game has overwritten it by then."""

    velocity: float
    energy: float
    distance: float  # as last ordered
    fire_power: float


def _event_count(robot: "Robot") -> int:
    return robot.event_count


def _count_known(robots: list[Enemy], used: int) -> int:
    count = 0
    for number in range(used):
        count += robots[number].known
    return count


def _find_known(robots: list[Enemy], used: int, rank: int) -> int:
    """The number of the first robot that has been seen, or of the second, and so on."""
    for number in range(used):
        rank -= robots[number].known
        if rank < 0:
            return number
    return 0


def _enemies_known(robot: "Robot") -> int:
    return _count_known(robot.enemies, robot.enemies_used)


def _known_enemy(robot: "Robot", rank: int) -> int:
    return _find_known(robot.enemies, robot.enemies_used, rank)


def _mates_known(robot: "Robot") -> int:
    return _count_known(robot.mates, robot.mates_used)


def _known_mate(robot: "Robot", rank: int) -> int:
    return _find_known(robot.mates, robot.mates_used, rank)


class Robot(Record):
    """This is all that a tank knows. Read its fields, and change them only through commands such as `set_ahead`."""

    _read_only = True  # to tasks: the simulator trusts it, and the real game would ignore the change
    _partly_filled = {  # noqa: RUF012
        "events": Filling(_event_count),
        "enemies": Filling(_enemies_known, _known_enemy),
        "mates": Filling(_mates_known, _known_mate),
    }

    # The game sets these each turn. An exported robot copies them from the real game's getters.
    time: int
    others: int  # enemies alive
    field_width: float
    field_height: float
    cooling_rate: float
    x: float
    y: float
    heading: float
    gun_heading: float
    radar_heading: float
    velocity: float
    energy: float  # as in Robocode, energy and gun heat count a shot as soon as it is ordered
    gun_heat: float

    # What is still to be done. Commands set these, and the game counts them down.
    distance_remaining: float
    turn_remaining: float
    gun_turn_remaining: float
    radar_turn_remaining: float

    # Orders that stand until they are changed.
    max_velocity: float = MAX_VELOCITY
    max_turn_degrees: float = MAX_TURN_DEGREES  # the real game takes degrees, and converting back would round
    adjust_gun_for_body: bool
    adjust_radar_for_gun: bool
    adjust_radar_for_body: bool

    # Orders for one turn, which the game then clears.
    fire_power: float  # 0 for no shot
    force_scan: bool

    # `perceive` works these out from the events. All but `enemy` are about this turn alone.
    enemy: Enemy  # among several: the nearest living one of those seen lately
    hit_wall: bool
    collided: bool  # with a robot, whoever was at fault
    won: bool
    died: bool
    wall_damage: float
    hit_by: float  # the total power of the bullets that hit this robot
    damage_taken: float  # from those bullets
    hit: float  # the total power of its own bullets that hit an enemy
    damage_dealt: float
    hit_mate: float  # ... and of those that hit a mate
    missed: float  # the total power of its own bullets that hit a wall
    fired: float  # the power of the shot that left its gun

    round: int  # of the battle, from 0

    # Its team. A robot on its own is a team of one.
    number: int  # its place in the team, from 0
    team_size: int = 1
    mates_alive: int
    droid: bool  # it has no radar
    heard: bool  # a `Message` has come in this turn
    silence: int  # turns since one came, or since the round began
    is_mate: Annotated[list[bool], MAX_ROBOTS]  # by `Event.other`

    # The commands' and `perceive`'s own notes.
    last_turn: LastTurn
    enemies_used: int  # no enemy seen so far has this number or a higher one
    mates_used: int
    radar_for_body_chosen: bool
    stopped: bool
    saved: Amounts

    physics: Physics  # of the game that it is in

    # For the samples alone. A task is exported as an AdvancedRobot, which has none of these.
    plain: bool  # a plain Robot takes no wall damage
    assisted: bool  # ... and may have its shot sent along `assist_angle`
    assist_angle: float
    corners_stays_put: bool  # sample.Corners is the one of Robocode 1.9.4.4 and later

    event_count: int
    events: Annotated[list[Event], MAX_EVENTS]  # this turn's, in the order in which Robocode hands them over
    enemies: Annotated[list[Enemy], MAX_ROBOTS]  # by `Event.other`; kept by `perceive`
    mates: Annotated[list[Enemy], MAX_ROBOTS]  # likewise
    outbox: Outbox
    inbox: Inbox


def set_ahead(robot: Robot, distance: float) -> None:
    """Drive this far. A negative distance is backwards, and infinity is allowed. A robot with no energy ignores it."""
    if robot.energy > 0.0 and not math.isnan(distance):
        robot.distance_remaining = distance
        robot.last_turn.distance = distance


def set_back(robot: Robot, distance: float) -> None:
    """Drive this far backwards."""
    set_ahead(robot, -distance)


def set_turn(robot: Robot, angle: float) -> None:
    """Turn the body clockwise. The gun and the radar turn with it unless they are adjusted. This needs energy."""
    if robot.energy > 0.0 and not math.isnan(angle):
        robot.turn_remaining = angle


def set_gun_turn(robot: Robot, angle: float) -> None:
    """Turn the gun clockwise by this angle, at up to 20 degrees in each turn."""
    if not math.isnan(angle):
        robot.gun_turn_remaining = angle


def set_radar_turn(robot: Robot, angle: float) -> None:
    """Turn the radar clockwise by this angle, at up to 45 degrees in each turn."""
    if not math.isnan(angle):
        robot.radar_turn_remaining = angle


def set_fire(robot: Robot, power: float) -> None:
    """Fire where the gun points now, with a power from 0.1 to 3. A hot gun ignores this."""
    if robot.gun_heat > 0.0 or robot.energy == 0.0 or math.isnan(power):
        return
    shot = min(robot.energy, clamp(power, MIN_POWER, MAX_POWER))
    robot.fire_power = shot
    robot.last_turn.fire_power = shot
    robot.energy -= shot
    robot.gun_heat += gun_heat(shot)


def set_max_velocity(robot: Robot, velocity: float) -> None:
    """Limit the robot's speed to this many pixels in a turn, which can be 8 at most."""
    if not math.isnan(velocity):
        robot.max_velocity = min(abs(velocity), MAX_VELOCITY)


def set_max_turn_rate(robot: Robot, rate: float) -> None:
    """Limit how far the body turns in one turn. The rate is in radians."""
    if not math.isnan(rate):
        robot.max_turn_degrees = min(abs(rate) * (180.0 / math.pi), MAX_TURN_DEGREES)


def set_adjust_gun_for_body(robot: Robot, adjust: bool) -> None:
    """Choose whether the gun keeps its direction while the body turns."""
    robot.adjust_gun_for_body = adjust


def set_adjust_radar_for_body(robot: Robot, adjust: bool) -> None:
    """Choose whether the radar keeps its direction while the body turns."""
    robot.adjust_radar_for_body = adjust
    robot.radar_for_body_chosen = True


def set_adjust_radar_for_gun(robot: Robot, adjust: bool) -> None:
    """Choose whether the radar keeps its direction while the gun turns. It is also the default for the body."""
    robot.adjust_radar_for_gun = adjust
    if not robot.radar_for_body_chosen:
        robot.adjust_radar_for_body = adjust


def scan(robot: Robot) -> None:
    """Use the radar in the coming turn even if nothing moves. Otherwise a robot at rest is blind."""
    robot.force_scan = True


def send(robot: Robot, to: int = EVERYONE) -> None:
    """Send the task's `outbox`, as it is at the end of this turn, to all mates or to the one with the number `to`."""
    robot.outbox.is_due, robot.outbox.receiver = True, to


def stop(robot: Robot) -> None:
    """Drop all driving and turning, and keep it for `resume`. A robot with no energy ignores this."""
    if robot.energy > 0.0:
        save_amounts(robot, False)


def resume(robot: Robot) -> None:
    """Go on with what `stop` dropped. A robot with no energy ignores this."""
    if robot.energy > 0.0:
        restore_amounts(robot)


def save_amounts(robot: Robot, overwrite: bool) -> None:
    """Robocode's own setStop. It works at energy 0 too, which an exported robot could not pass on."""
    if overwrite or not robot.stopped:
        robot.saved.distance = robot.distance_remaining
        robot.saved.turn = robot.turn_remaining
        robot.saved.gun_turn = robot.gun_turn_remaining
        robot.saved.radar_turn = robot.radar_turn_remaining
    _set_amounts(robot, 0.0, 0.0, 0.0, 0.0)
    robot.stopped = True


def restore_amounts(robot: Robot) -> None:
    """Robocode's own setResume, which likewise works at energy 0."""
    if robot.stopped:
        saved = robot.saved
        _set_amounts(robot, saved.distance, saved.turn, saved.gun_turn, saved.radar_turn)
        robot.stopped = False


def _set_amounts(robot: Robot, distance: float, turn: float, gun_turn: float, radar_turn: float) -> None:
    robot.distance_remaining = distance
    robot.last_turn.distance = distance
    robot.turn_remaining = turn
    robot.gun_turn_remaining = gun_turn
    robot.radar_turn_remaining = radar_turn
