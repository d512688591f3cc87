"""Refusing work that cannot fit in memory, before the memory is asked for."""

from qarena.errors import InputError

MAX_WORLDS_BYTES = 4 * 10**9
SURELY_FREE_BYTES = 200 * 10**6
"""Work below this size starts without asking the system."""


def check_worlds(count: int, bytes_each: int) -> None:
    needed = count * bytes_each
    advice = f"Each world takes {bytes_each / 10**6:,.1f} MB, so use fewer worlds."
    if needed > MAX_WORLDS_BYTES:
        raise InputError(f"{count:,} worlds take {_size(needed)}, and the limit is {_size(MAX_WORLDS_BYTES)}. {advice}")
    check_free_memory(needed, f"A game in {count:,} worlds", advice)


def check_free_memory(needed: int, work: str, advice: str) -> None:
    if needed > SURELY_FREE_BYTES:
        import psutil

        if needed > (free := psutil.virtual_memory().available):
            raise InputError(f"{work} needs {_size(needed)} of memory, and {_size(free)} are free. {advice}")


def _size(count: int) -> str:
    return f"{count / 10**9:,.1f} GB"
