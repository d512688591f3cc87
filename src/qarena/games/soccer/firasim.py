"""The settings of a match that is played in FIRASim."""

import ipaddress
from typing import Annotated, Literal

import pydantic

from qarena.core.settings import Settings

OWN_REFEREE = "own"


def host_and_port(address: str) -> tuple[str, int]:
    """Return the two parts of an address such as "127.0.0.1:10002"."""
    host, _, port = address.rpartition(":")
    return host, int(port)


def _checked(address: str) -> str:
    try:
        host, port = host_and_port(address)
        if ipaddress.IPv4Address(host) and port in range(1, 2**16):
            return address
    except ValueError:
        pass
    raise ValueError("give an IPv4 address and a port, such as 127.0.0.1:10002")


Address = Annotated[str, pydantic.AfterValidator(_checked)]
Referee = Annotated[str, pydantic.AfterValidator(lambda text: text if text == OWN_REFEREE else _checked(text))]


class FirasimSettings(Settings):
    """Where the league's programs are, and which team is ours."""

    vision: Address = pydantic.Field("127.0.0.1:10002", description="Where frames come. The league: 224.0.0.1:10002.")
    commands: Address = pydantic.Field("127.0.0.1:20011", description="Where FIRASim takes wheel speeds.")
    referee: Referee = pydantic.Field(
        "127.0.0.1:10003", description='Where calls come. The league: 224.5.23.2:10003. With "own", qarena referees.'
    )
    placements: Address = pydantic.Field(
        "127.0.0.1:10004", description="Where the referee takes placements. The league: 224.5.23.2:10004."
    )
    colour: Literal["blue", "yellow"] = pydantic.Field("blue", description="The colour of the first player.")
    side: Literal["left", "right"] | None = pydantic.Field(
        None, description="The end that it defends. Unless given, blue is on the left, at -x."
    )
    both_teams: bool = pydantic.Field(True, description="False if another program drives the second team.")
    wheel_radius: float = pydantic.Field(0.02, gt=0, lt=0.1, description="Of FIRASim's robots, in metres.")
