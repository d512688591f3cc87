"""Links that run on several threads at once."""

import threading
from contextlib import closing

import pytest

from qarena.compiler.kernels import Kernel, bind
from qarena.core.links import Link, call
from qarena.core.primitives import fail
from qarena.core.records import Record
from qarena.errors import CodeError
from qarena.learn.crew import Crew


class Tally(Record):
    count: int


class Laps(Record):
    lap: Link


def count(tally):
    for _ in range(1000):
        tally.count = tally.count * 3 % 1_000_003 + 1


def run_laps(laps):
    for _ in range(500):
        call(laps.lap)


def test_each_link_runs_once_in_each_call_on_any_number_of_threads():
    def counts(jobs):
        tallies = [Tally(count=number) for number in range(7)]
        with closing(Crew(jobs)) as crew:
            call(bind(run_laps, Laps(lap=crew.together([bind(count, tally) for tally in tallies]))))
        return [tally.count for tally in tallies]

    assert counts(1) == counts(2) == counts(5)


def test_a_helper_takes_part_and_its_failure_reaches_the_caller():
    has_begun = threading.Event()

    def work():
        if threading.current_thread() is threading.main_thread():
            has_begun.wait(0.05)
        else:
            has_begun.set()
            fail("The helper gave up.")

    with closing(Crew(2)) as crew, pytest.raises(CodeError, match="The helper gave up"):
        both = crew.together([Kernel(work, interpreted=True).bind() for _ in range(2)])
        for _ in range(200):
            call(both)
