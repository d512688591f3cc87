"""The league's protobuf messages. They have a pool of their own, so they never clash with a team's generated code."""

from typing import Any

from qarena.engines.engine import EngineError

try:
    from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
    from google.protobuf.message import DecodeError as DecodeError
except ImportError:
    raise EngineError('FIRASim\'s protocol needs protobuf: pip install "qarena[firasim]"') from None

# Each field's number and name, and its type unless that is double. "*" marks a list. An enum travels as an int32.
FIELDS = {
    "Ball": "1 x, 2 y, 3 z, 4 vx, 5 vy, 6 vz",
    "Robot": "1 robot_id uint32, 2 x, 3 y, 4 orientation, 5 vx, 6 vy, 7 vorientation",
    "Field": "1 width, 2 length, 3 goal_width, 4 goal_depth, 5 center_radius, 6 penalty_width, 7 penalty_depth, "
    "8 penalty_point",
    "Frame": "1 ball Ball, 2 robots_yellow *Robot, 3 robots_blue *Robot",
    "Environment": "1 step uint32, 2 frame Frame, 3 field Field, 4 goals_blue uint32, 5 goals_yellow uint32",
    "Command": "1 id uint32, 2 yellowteam bool, 6 wheel_left, 7 wheel_right",
    "Commands": "1 robot_commands *Command",
    "BallReplacement": "1 x, 2 y, 3 vx, 4 vy",
    "RobotReplacement": "1 position Robot, 5 yellowteam bool, 6 turnon bool",
    "Replacement": "1 ball BallReplacement, 2 robots *RobotReplacement",
    "Packet": "1 cmd Commands, 2 replace Replacement",
    "RefereeCommand": "1 foul int32, 2 teamcolor int32, 3 foulQuadrant int32, 4 timestamp, 5 gameHalf int32",
    "TeamFrame": "1 teamColor int32, 2 robots *Robot",
    "Placement": "1 world TeamFrame",
}


def _message_classes() -> Any:
    file = descriptor_pb2.FileDescriptorProto(name="league.proto", syntax="proto3")
    for name, listed in FIELDS.items():
        message = file.message_type.add(name=name)
        for number, field_name, kind, *_ in (f"{field} double".split() for field in listed.split(",")):
            field = message.field.add(name=field_name, number=int(number))
            field.label = field.LABEL_REPEATED if kind.startswith("*") else field.LABEL_OPTIONAL
            if kind.lstrip("*") in FIELDS:
                field.type, field.type_name = field.TYPE_MESSAGE, kind.lstrip("*")
            else:
                field.type = getattr(field, f"TYPE_{kind.upper()}")
    return message_factory.GetMessages([file], descriptor_pool.DescriptorPool())


_CLASSES = _message_classes()
Environment = _CLASSES["Environment"]
"""A frame, from the simulator to all."""
Packet = _CLASSES["Packet"]
"""Wheel speeds or new places, to the simulator."""
RefereeCommand = _CLASSES["RefereeCommand"]
"""A call, from the referee to the teams."""
Placement = _CLASSES["Placement"]
"""A team's places for a restart, to the referee."""
