import gc
import time
from concurrent.futures import ThreadPoolExecutor

from qarena.compiler.syntax import parse


def test_threads_can_parse_at_once_even_if_they_switch_in_the_middle():
    def switch(phase, info):
        time.sleep(1e-4)

    def statements(depth):
        return statements(depth - 1) if depth else len(parse("x = [[1, 2], (3, f(4))]\n" * 300).body)

    gc.callbacks.append(switch)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(statements, range(16))) == [300] * 16
    finally:
        gc.callbacks.remove(switch)
