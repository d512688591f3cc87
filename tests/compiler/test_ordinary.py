"""Ordinary Python means the same as plain Python, compiled, in Java and standing alone."""

import pytest
from compiler import ordinary
from compiler.back_ends import STOPPED, Programs
from robocode.real_game import needs_robocode

PROGRAMS = Programs(ordinary.HEADER, ordinary.ALL)


@pytest.fixture(scope="module")
def expected():
    return PROGRAMS.in_python()


def test_every_program_gets_to_its_last_line(expected):
    for body, lines in zip(PROGRAMS.bodies, expected, strict=True):
        followers = zip(lines, [*lines[1:], ""], strict=True)
        assert sum(STOPPED not in line + later for line, later in followers) > 1, (body, lines)
        assert sum(line.startswith(STOPPED) for line in lines) < 10, (body, lines)


def test_python_that_stands_alone(expected):
    PROGRAMS.assert_same(PROGRAMS.standing_alone(), expected)


def test_compiled(expected):
    PROGRAMS.assert_same(PROGRAMS.compiled(), expected)


@needs_robocode
def test_java(expected, tmp_path):
    PROGRAMS.assert_same(PROGRAMS.in_java(tmp_path), expected)
