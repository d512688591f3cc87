"""Messages between mates."""

from qarena.games.post import deliver, empty
from qarena.games.tanks.royale.client import LEAST_ENERGY
from qarena.games.tanks.royale.world import World


def pass_messages(world: World) -> None:
    """Deliver what was sent for this turn. The server does that as each bot moves, so a disabled one sends nothing."""
    bots, roster = world.bots, world.roster
    if roster.has_post:
        roster.has_post = False
        for index in range(len(bots)):
            empty(bots[index].robot.inbox)
    for place in range(len(bots)):
        index = world.order[place]
        sender = bots[index].robot
        if sender.outbox.count > 0:
            roster.has_post, sender.outbox.count = True, min(sender.outbox.count, world.most_messages)
            for other in range(len(bots) if bots[index].energy >= LEAST_ENERGY and roster.is_radio_on else 0):
                if roster.teams[other] == roster.teams[index] and bots[other].alive:
                    deliver(sender.outbox, sender.number, bots[other].robot.inbox, bots[other].robot.number)
            empty(sender.outbox)
