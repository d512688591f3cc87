import ast
import gc
import time
from concurrent.futures import ThreadPoolExecutor

from qarena.compiler.syntax import parse


def test_threads_can_parse_at_once_also_by_way_of_other_libraries():
    def switch(phase, info):
        time.sleep(1e-4)

    def statements(depth):
        if depth > 1:
            return statements(depth - 2)
        text = "[[1, 2], (3, 4)],\n" * 300
        return len(ast.literal_eval(f"[{text}]") if depth else parse(text).body)  # numpy.load calls the former

    gc.callbacks.append(switch)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(statements, range(16))) == [300] * 16
    finally:
        gc.callbacks.remove(switch)
