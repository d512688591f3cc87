"""Running several links at once, from compiled code.

Work is shared out thousands of times a second, and waking a thread takes longer than many a piece of it. So the
helpers watch for work in compiled code, and sleep only when none has come for a while.
"""

import threading
import time
from collections.abc import Callable, Sequence

from qarena.compiler.kernels import Kernel, library_kernel
from qarena.core.links import Link, call
from qarena.core.primitives import copy, swap
from qarena.core.records import Buffer, Record

MAX_CHORES = 256
PATIENCE = 100_000
"""A thread looks at so many flags in vain before it sleeps. That takes about half a millisecond."""
LINE = 16
"""Flags that lie so far apart share no line of the processor's cache."""
NAP_SECONDS = 1e-4


class Chore(Record):
    link: Link


class Chores(Record):
    each: Buffer[Chore]


class Board(Record):
    """The leading thread posts chores here, and every thread takes those that are still open."""

    chores: Buffer[Chore]
    count: int
    threads: int
    open: Buffer[int]  # flags, by chore
    done: Buffer[int]
    posted: Buffer[int]  # flags, a LINE apart, by thread
    has_sleepers: bool
    has_failed: bool
    # These lead back into Python.
    wake: Link
    nap: Link
    raise_failure: Link


class Hand(Record):
    """This is one thread's place at the board."""

    number: int
    chore: int  # the last one that it took


def run_in_order(chores: Chores) -> None:
    for chore in chores.each:
        call(chore.link)


def take_open_chores(board: Board, hand: Hand) -> None:
    """Do the chores that nobody has taken.

    Each thread starts with its own share, and then takes the others' from the end. So a chore mostly stays on the core
    whose cache has its data.
    """
    count = board.count
    first, stop = hand.number * count // board.threads, (hand.number + 1) * count // board.threads
    for place in range(first, first + count):
        chore = place if place < stop else (first + stop - 1 - place + count) % count
        if swap(board.open, chore, 0):
            hand.chore = chore
            call(board.chores[chore].link)
            swap(board.done, chore, 1)


def lead(board: Board, hand: Hand, chores: Chores) -> None:
    """Post the chores, take part in them, and return when all are done."""
    board.count = len(chores.each)
    for chore in range(len(chores.each)):
        copy(board.chores[chore], chores.each[chore])
        swap(board.open, chore, 1)
    # A helper that looked any earlier would find its own chores missing, and take the leader's.
    for helper in range(1, board.threads):
        swap(board.posted, helper * LINE, 1)
    if board.has_sleepers:
        call(board.wake)
    take_open_chores(board, hand)
    looks = 0
    for chore in range(len(chores.each)):
        while not swap(board.done, chore, 0):
            looks += 1
            if looks > PATIENCE:
                call(board.nap)
    if board.has_failed:
        call(board.raise_failure)


def help_until_idle(board: Board, hand: Hand) -> None:
    looks = 0
    while looks < PATIENCE:
        looks += 1
        if swap(board.posted, hand.number * LINE, 0):
            take_open_chores(board, hand)
            looks = 0


def chores_of(links: Sequence[Link]) -> Chores:
    """Return the record from which compiled code calls these links."""
    chores = Chores(each=Buffer[Chore].of(len(links)))
    for chore, link in zip(chores.each, links, strict=True):
        chore.link = link
    return chores


def in_order(links: Sequence[Link]) -> Link:
    """Return a link that runs these links one after another."""
    return library_kernel(run_in_order).bind(chores_of(links))


def _back_into_python(function: Callable[[], None]) -> Link:
    return Kernel(function, interpreted=True).bind()


class Crew:
    """A crew is the calling thread and up to `jobs` - 1 helpers. Close it after use."""

    def __init__(self, jobs: int = 1) -> None:
        self._jobs = jobs
        self._helpers: list[threading.Thread] = []
        self._bell, self._is_closed = threading.Condition(), False
        self._failure: BaseException | None = None
        self._board = Board(
            chores=Buffer[Chore].of(MAX_CHORES),
            threads=1,
            open=Buffer[int].of(MAX_CHORES),
            done=Buffer[int].of(MAX_CHORES),
            posted=Buffer[int].of(MAX_CHORES * LINE),
            wake=_back_into_python(self._wake),
            nap=_back_into_python(lambda: time.sleep(NAP_SECONDS)),
            raise_failure=_back_into_python(self._raise_failure),
        )

    def together(self, links: Sequence[Link]) -> Link:
        """Return a link that runs these links on all threads, and ends when they all have.

        None of them may write what another one uses, or use the crew itself.
        """
        assert len(links) <= MAX_CHORES
        if (threads := min(self._jobs, len(links))) < 2:
            return in_order(links)
        while (number := self._board.threads) < threads:
            hand = Hand(number=number)
            helping = library_kernel(help_until_idle).bind(self._board, hand)
            self._board.threads += 1
            self._helpers.append(threading.Thread(target=self._help, args=(helping, hand), daemon=True))
            self._helpers[-1].start()
        return library_kernel(lead).bind(self._board, Hand(), chores_of(links))

    def close(self) -> None:
        """End the helpers."""
        self._is_closed = True
        self._wake()
        for helper in self._helpers:
            helper.join()

    def _help(self, helping: Link, hand: Hand) -> None:
        while self._sleep():
            try:
                call(helping)
            except BaseException as error:
                self._failure, self._board.has_failed = error, True
                swap(self._board.done, hand.chore, 1)

    def _sleep(self) -> bool:
        """Wait for the bell, and say whether the crew is still at work."""
        with self._bell:
            if not self._is_closed:
                self._board.has_sleepers = True
                self._bell.wait()
        return not self._is_closed

    def _wake(self) -> None:
        with self._bell:
            self._board.has_sleepers = False
            self._bell.notify_all()

    def _raise_failure(self) -> None:
        assert self._failure
        raise self._failure
