"""Messages between mates."""

from qarena.games.post import deliver, empty
from qarena.games.tanks.classic.order import line_up, tank_rank
from qarena.games.tanks.classic.world import World


def pass_messages(world: World) -> None:
    """Deliver what was sent for this turn. Robocode does that as each tank scans, so only among the living."""
    tanks, roster = world.tanks, world.roster
    world.line_length = 0
    for index in range(len(tanks)):
        if tanks[index].robot.outbox.count > 0:
            line_up(world, index, tank_rank(world, index))
    if roster.has_post:
        for index in range(len(tanks)):
            empty(tanks[index].robot.inbox)
    roster.has_post = world.line_length > 0
    for place in range(world.line_length):
        index = world.line[place].index
        sender = tanks[index].robot
        for other in range(len(tanks) if tanks[index].alive and roster.is_radio_on else 0):
            if roster.teams[other] == roster.teams[index] and tanks[other].alive:
                deliver(sender.outbox, sender.number, tanks[other].robot.inbox, tanks[other].robot.number)
        empty(sender.outbox)
