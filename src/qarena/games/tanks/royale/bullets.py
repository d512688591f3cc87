"""Firing, and the flight of bullets."""

from qarena.core.primitives import copy, fail
from qarena.games.tanks.events import BULLET_HIT, BULLET_HIT_BULLET, BULLET_MISSED, HIT_BY_BULLET, SCANNED_ROBOT
from qarena.games.tanks.royale.client import BULLET_FIRED, LEAST_ENERGY, BulletState, tell
from qarena.games.tanks.royale.geometry import direction_of, touches, vector_of
from qarena.games.tanks.royale.world import Bot, Bullet, World
from qarena.games.tanks.rules import (
    HALF_SIZE,
    MAX_POWER,
    MIN_POWER,
    bullet_damage,
    bullet_refund,
    bullet_speed,
    gun_heat,
)

LONGEST_STEP = bullet_speed(MIN_POWER)


def work_gun(world: World, index: int) -> None:
    """Fire or cool a gun, never both, and drop the events of the turn before."""
    bot = world.bots[index]
    if bot.gun_heat > 0.0 or bot.energy < LEAST_ENERGY:
        bot.gun_heat = max(bot.gun_heat - world.cooling_rate, 0.0)
        bot.event_count = 0
    elif MIN_POWER <= bot.intent.firepower < bot.energy:
        _fire(world, index)
    else:
        bot.event_count = 0


def _fire(world: World, index: int) -> None:
    if world.bullet_count == len(world.bullets):
        fail("More than {} bullets are in flight, which the rules do not allow.", world.bullet_count)
    bot, bullet = world.bots[index], world.bullets[world.bullet_count]
    world.bullet_count += 1
    world.bullets_fired += 1
    bullet.number, bullet.owner, bullet.power = world.bullets_fired, index, min(bot.intent.firepower, MAX_POWER)
    bullet.direction, bullet.speed, bullet.age, bullet.ended = _aim(bot), bullet_speed(bullet.power), 0.0, False
    bullet.east, bullet.north = vector_of(bullet.direction)
    bullet.start_x, bullet.start_y, bullet.next_x, bullet.next_y = bot.x, bot.y, bot.x, bot.y
    _advance(bullet)
    bot.gun_heat = gun_heat(bullet.power)
    bot.energy -= bot.intent.firepower  # in full, even above the highest power
    bot.tallies.shots += 1
    bot.event_count = 0
    _describe(tell(bot, BULLET_FIRED).bullet, bullet)


def _aim(bot: Bot) -> float:
    """Fire assist sends a shot to where a bot was just seen, if the radar is on the gun."""
    if bot.intent.fire_assist and bot.gun_direction == bot.radar_direction:
        for index in range(bot.event_count):
            event = bot.events[index]
            if event.kind == SCANNED_ROBOT:
                return direction_of(event.x - bot.x, event.y - bot.y)
    return bot.gun_direction


def fly_bullets(world: World) -> None:
    """Move every bullet on. Each hits all that lies on its next step, and is removed only after all have."""
    bullets, some_ended = world.bullets, False
    for index in range(world.bullet_count):
        bullet = bullets[index]
        _advance(bullet)
        if min(bullet.x, bullet.y) <= 0.0 or bullet.x >= world.width or bullet.y >= world.height:
            _describe(tell(world.bots[bullet.owner], BULLET_MISSED).bullet, bullet)
            bullet.ended = some_ended = True
    if some_ended:
        _drop_ended(world)
        some_ended = False
    for index in range(world.bullet_count):
        bullet = bullets[index]
        for later in range(index + 1, world.bullet_count):
            if _are_near(bullet, bullets[later], 2.0 * LONGEST_STEP) and _steps_meet(bullet, bullets[later]):
                _tell_of_meeting(world, bullet, bullets[later])
                _tell_of_meeting(world, bullets[later], bullet)
        for place in range(len(world.bots)):
            victim = world.order[place] if len(world.bots) > 2 else place
            if victim != bullet.owner and _hits(bullet, world.bots[victim]):
                _hit_bot(world, bullet, victim)
        some_ended |= bullet.ended
    if some_ended:
        _drop_ended(world)


def _advance(bullet: Bullet) -> None:
    bullet.x, bullet.y = bullet.next_x, bullet.next_y
    bullet.age += 1.0
    distance = bullet.speed * bullet.age
    bullet.next_x, bullet.next_y = bullet.start_x + bullet.east * distance, bullet.start_y + bullet.north * distance


def _drop_ended(world: World) -> None:
    kept = 0
    for index in range(world.bullet_count):
        if not world.bullets[index].ended:
            copy(world.bullets[kept], world.bullets[index])
            kept += 1
    world.bullet_count = kept


def _are_near(bullet: Bullet, other: Bullet | Bot, reach: float) -> bool:
    return abs(other.x - bullet.x) + abs(other.y - bullet.y) < 1.5 * reach


def _steps_meet(bullet: Bullet, other: Bullet) -> bool:
    """Ends count. Parallel steps meet only if they lie on one line to the last bit."""
    own_x, own_y = bullet.next_x - bullet.x, bullet.next_y - bullet.y
    back_x, back_y = other.x - other.next_x, other.y - other.next_y
    dx, dy = bullet.x - other.x, bullet.y - other.y
    whole = own_y * back_x - own_x * back_y
    if whole == 0.0:
        area = bullet.x * (bullet.next_y - other.y) + bullet.next_x * (other.y - bullet.y) - other.x * own_y
        across = _spans_overlap(bullet.x, bullet.next_x, other.x, other.next_x)
        return area == 0.0 and across and _spans_overlap(bullet.y, bullet.next_y, other.y, other.next_y)
    own, others = back_y * dx - back_x * dy, own_x * dy - own_y * dx
    return min(whole, 0.0) <= min(own, others) and max(own, others) <= max(whole, 0.0)


def _spans_overlap(start: float, end: float, other_start: float, other_end: float) -> bool:
    return min(start, end) <= max(other_start, other_end) and min(other_start, other_end) <= max(start, end)


def _tell_of_meeting(world: World, bullet: Bullet, other: Bullet) -> None:
    bullet.ended = True
    event = tell(world.bots[bullet.owner], BULLET_HIT_BULLET)
    _describe(event.bullet, bullet)
    _describe(event.other_bullet, other)


def _hits(bullet: Bullet, bot: Bot) -> bool:
    if not _are_near(bullet, bot, LONGEST_STEP + HALF_SIZE):
        return False
    return bot.alive and touches(bullet.x, bullet.y, bullet.next_x, bullet.next_y, bot.x, bot.y)


def _hit_bot(world: World, bullet: Bullet, index: int) -> None:
    owner, victim = world.bots[bullet.owner], world.bots[index]
    damage, harm = bullet_damage(bullet.power), owner.harms[index]
    harm.bullet_damage += min(damage, max(victim.energy, 0.0))
    harm.shot_dead |= 0.0 <= victim.energy < damage
    victim.energy -= damage
    if owner.alive:  # this can save an owner that has fallen below 0 in this very turn
        owner.energy += bullet_refund(bullet.power)
    owner.tallies.hits += 1
    bullet.ended, world.idle_turns = True, 0
    _tell_of_hit(owner, BULLET_HIT, bullet, index, victim.energy)
    _tell_of_hit(victim, HIT_BY_BULLET, bullet, index, victim.energy)


def _tell_of_hit(bot: Bot, kind: int, bullet: Bullet, victim: int, energy: float) -> None:
    event = tell(bot, kind)
    event.other, event.energy = victim, energy
    _describe(event.bullet, bullet)


def _describe(state: BulletState, bullet: Bullet) -> None:
    state.number, state.owner, state.power = bullet.number, bullet.owner, bullet.power
    state.x, state.y, state.direction = bullet.x, bullet.y, bullet.direction
