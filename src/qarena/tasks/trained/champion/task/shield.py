"""Bullet shielding: stand still, work out exactly where the enemy has aimed, and shoot its bullet down.

Most guns aim at a still target in one of a few ways. The shield keeps the score of a guess for each of them, on every
bullet that shows its heading. Q-learning says whether to go on, within the limits of `is_tenable`.
"""

import math
from typing import Annotated

from qarena import Record, relative_angle, tanks
from qarena.tanks import Robot, Trails, Wave

SIGHTS = 4
"""The ways in which a gun may take its line to the target. `_note_shot` lists them."""
NO_LEAD, SAME_ANGLE, SAME_FACTOR = LEADS = range(3)
"""A guess adds a lead to one of those lines: none, or that of the last bullet, as an angle or as a guess factor."""
GUESSES = SIGHTS * len(LEADS)
KEEP = 0.9
"""The share of its score that a guess keeps at each bullet."""
RIGHT = 1e-5
"""A guess that is this near, in radians, is good enough to stop the bullet."""
TIE = 1e-6

SHOTS = 8
SIDESTEP = 0.1  # pixels
POWERS = (0.1, 0.2, 0.3, 0.4)
GOOD_OVERLAP = 8.0  # pixels

FIRST_CREDIT, MOST_CREDIT = 45.0, 70.0
"""The damage that it puts up with. Three bullets may be on their way before the first one shows how they were aimed."""
CREDIT_PER_STOP = 0.2
"""A shielded round earns 60 points and has about 55 bullets. With more damage than this, fighting scores better."""
STOPS_PER_SURPRISE = 3
SILENCE = 100
"""After so many turns without a shot, the round is heading for the zap, which the tank with more energy wins."""
SAFE_LEAD = 10.0  # energy


class EnemyShot(Record):
    wave: Wave
    lines: Annotated[list[float], SIGHTS]


class Guard(Record):
    """What the shield keeps for a round."""

    seen: int
    shots: Annotated[list[EnemyShot], SHOTS]  # the latest, in a ring
    has_learned: bool  # a bullet has shown its heading in this turn
    stopped: int  # bullets, in this turn
    fire_at: int = -1  # the turn of its latest answer
    power: float
    step: float


class Habits(Record):
    """What the shield has learned of the enemy's gun in this battle."""

    scores: Annotated[list[float], GUESSES]
    angles: Annotated[list[float], SIGHTS]  # from each line to the last bullet
    factors: Annotated[list[float], SIGHTS]  # the same, in guess factors
    stops: int
    surprises: int  # bullets that even the best guess missed
    credit: float = FIRST_CREDIT
    given_up: bool


def watch(robot: Robot, trails: Trails, guard: Guard, habits: Habits) -> None:
    """Note a new shot, and learn from each bullet that has shown its heading."""
    guard.has_learned, guard.stopped = False, 0
    if robot.enemy.fired > 0.0:
        _note_shot(robot, trails, guard.shots[guard.seen % SHOTS])
        guard.seen += 1
    for event in robot.events:
        bullet = tanks.enemy_bullet(event)
        for shot in guard.shots:
            if bullet.power > 0.0 and shot.wave.power > 0.0 and tanks.is_on_wave(shot.wave, bullet, robot.time):
                _learn(habits, shot, bullet.heading)
                guard.has_learned = True
        if event.kind == tanks.BULLET_HIT_BULLET:
            guard.stopped += 1
    habits.stops += guard.stopped
    habits.credit = min(habits.credit + CREDIT_PER_STOP * guard.stopped, MOST_CREDIT) - robot.damage_taken


def doubt(habits: Habits) -> int:
    """Return how many surprises the stopped bullets have not made up for. It takes one to learn the gun's lead."""
    return max(habits.surprises - 1 - habits.stops // STOPS_PER_SURPRISE, 0)


def is_tenable(robot: Robot, guard: Guard, habits: Habits) -> bool:
    """Return whether standing still could pay at all."""
    is_stalemate = robot.time > guard.fire_at + SILENCE and robot.energy < robot.enemy.energy + SAFE_LEAD
    return habits.credit >= 0.0 and not (is_stalemate or robot.collided or robot.others > 1)


def _note_shot(robot: Robot, trails: Trails, shot: EnemyShot) -> None:
    tanks.launch_enemy_wave(robot, trails, shot.wave, robot.enemy.fired)
    muzzle, aimer = tanks.sighting(trails.enemy, robot.time - 1), tanks.sighting(trails.enemy, robot.time - 2)
    target = tanks.sighting(trails.own, robot.time - 2)
    next_x = aimer.x + aimer.velocity * math.sin(aimer.heading)
    next_y = aimer.y + aimer.velocity * math.cos(aimer.heading)
    shot.lines[0] = shot.wave.direction  # from where it was when it aimed
    shot.lines[1] = math.atan2(target.x - muzzle.x, target.y - muzzle.y)  # from where it fired
    shot.lines[2] = math.atan2(target.x - next_x, target.y - next_y)  # from where going straight on would have led
    shot.lines[3] = shot.wave.direction + muzzle.heading - aimer.heading  # the first, if the gun turns with the body


def _heading(habits: Habits, shot: EnemyShot, guess: int) -> float:
    lead, sight = divmod(guess, SIGHTS)
    if lead == SAME_FACTOR:
        return shot.lines[sight] + habits.factors[sight] * abs(shot.wave.escape)
    return shot.lines[sight] + (habits.angles[sight] if lead == SAME_ANGLE else 0.0)


def _error(habits: Habits, shot: EnemyShot, guess: int, heading: float) -> float:
    return abs(relative_angle(heading - _heading(habits, shot, guess)))


def _best_guess(habits: Habits) -> int:
    best = 0
    for guess in range(GUESSES):
        if habits.scores[guess] > habits.scores[best] + TIE:
            best = guess
    return best


def _learn(habits: Habits, shot: EnemyShot, heading: float) -> None:
    for guess in range(GUESSES):
        habits.scores[guess] = KEEP * habits.scores[guess] + RIGHT / (RIGHT + _error(habits, shot, guess, heading))
    if _error(habits, shot, _best_guess(habits), heading) > RIGHT:
        habits.surprises += 1
    for sight in range(SIGHTS):
        habits.angles[sight] = relative_angle(heading - shot.lines[sight])
        habits.factors[sight] = habits.angles[sight] / abs(shot.wave.escape)


def stand(robot: Robot, guard: Guard, habits: Habits) -> None:
    """Answer each shot in three turns: step aside and aim, fire and step back, and stand still.

    Without the step the two bullets would fly along one line, and such bullets never cross.
    """
    enemy = robot.enemy
    across = relative_angle(enemy.direction + math.pi / 2.0 - robot.heading)
    is_reversed = abs(across) > math.pi / 2.0
    if enemy.fired > 0.0:
        guard.step, guard.fire_at = -SIDESTEP if is_reversed else SIDESTEP, robot.time + 1
        tanks.set_turn(robot, 0.0)
        tanks.set_ahead(robot, guard.step)
        _aim(robot, guard, habits)
    elif robot.time == guard.fire_at:
        tanks.set_fire(robot, guard.power)
        tanks.set_back(robot, guard.step)
    else:
        tanks.set_ahead(robot, 0.0)
        tanks.set_turn(robot, relative_angle(across + math.pi) if is_reversed else across)
        tanks.point_gun(robot, enemy.direction)
        if enemy.energy == 0.0 and robot.time > guard.fire_at + SILENCE:
            tanks.set_fire(robot, tanks.MIN_POWER)


def _aim(robot: Robot, guard: Guard, habits: Habits) -> None:
    """Aim at the middle of the stretch that both bullets fly through in one turn. A slower bullet may share more."""
    shot = guard.shots[(guard.seen - 1) % SHOTS]
    wave, heading = shot.wave, _heading(habits, shot, _best_guess(habits))
    x, y = robot.x + guard.step * math.sin(robot.heading), robot.y + guard.step * math.cos(robot.heading)
    distance, longest, middle = math.hypot(x - wave.x, y - wave.y), -1.0, 0.0
    for power in POWERS:
        speed = tanks.bullet_speed(power)
        turns = math.ceil((distance - tanks.radius(wave, guard.fire_at)) / (speed + wave.speed))
        flown = tanks.radius(wave, guard.fire_at + turns)
        near, far = max(flown - wave.speed, distance - turns * speed), min(flown, distance - (turns - 1) * speed)
        is_thrifty = power == tanks.MIN_POWER or power < wave.power / 2.0
        if is_thrifty and longest < GOOD_OVERLAP and far - near > longest:
            guard.power, longest, middle = power, far - near, (near + far) / 2.0
    tanks.point_gun(robot, math.atan2(wave.x + middle * math.sin(heading) - x, wave.y + middle * math.cos(heading) - y))
