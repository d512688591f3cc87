"""What an exported bot does with a tick: the edge, and between its two halves the player's turn."""

from typing import NamedTuple

from qarena.core.links import Link
from qarena.core.seat import Seat
from qarena.engines.onboard import Host, begin_round, board, linked, take_turn
from qarena.games.tanks.robot import Robot
from qarena.games.tanks.royale.client import Client
from qarena.games.tanks.royale.edge import enter, order, sense
from qarena.lab.arena.players import ScriptPlayer, TaskPlayer


def take_tick(client: Client, robot: Robot, host: Host, seat: Seat) -> None:
    """Answer the tick in `client` with an intent. A sample writes that itself."""
    if seat.new_round:
        enter(client, robot)
    sense(client, robot)
    if client.energy < 0.0 or client.enemy_count == 0:
        seat.last = True
    take_turn(host, seat)
    if not client.direct:
        order(client, robot)


class Aboard(NamedTuple):
    """All that an exported bot holds. The shell knows these by their names."""

    client: Client
    host: Host
    seat: Seat
    begin_round: Link
    take_tick: Link


def go_aboard(player: TaskPlayer | ScriptPlayer, rounds_done: int = 0, compiled: bool = False) -> Aboard:
    """Put `player` at the controls of a bot. The links run as plain Python unless they are `compiled`."""
    client = Client()
    robot = client.robot
    if isinstance(player, TaskPlayer):
        onboard = board(player, robot, rounds_done, compiled)
        host, seat = onboard.host, onboard.seat
    else:
        host, seat = Host(), Seat()
        host.turn = linked(player.script.turn, compiled, client, player.script.memory(), seat)
    begin, tick = (
        linked(begin_round, compiled, host, robot, seat),
        linked(take_tick, compiled, client, robot, host, seat),
    )
    return Aboard(client, host, seat, begin, tick)
