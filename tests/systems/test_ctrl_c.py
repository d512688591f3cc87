"""A second Ctrl-C ends the work, even while compiled code spins."""

import subprocess
import sys

import pytest

PROGRAM = """
import signal, sys, threading, time
from qarena.compiler.kernels import bind
from qarena.core.links import call
from qarena.core.records import Record
from qarena.lab import ctrl_c
from qarena.lab.watcher import Watcher

class Counter(Record):
    value: float

def spin(counter):
    while counter.value >= 0.0:
        counter.value += 1.0

def press_twice():
    time.sleep(0.2)
    signal.raise_signal(signal.SIGINT)
    watcher.stop.wait(1.0)
    time.sleep(0.2)
    signal.raise_signal(signal.SIGINT)

def wait():
    while True:
        time.sleep(0.01)

spin.__module__ = "qarena.spinning"  # so that no guard counts its passes
link, ctrl_c.GRACE_SECONDS = bind(spin, Counter()), 1.0
try:
    with (watcher := Watcher()).catching_ctrl_c():
        threading.Thread(target=press_twice, daemon=True).start()
        {work}
except KeyboardInterrupt:
    time.sleep(2.0)
    print("lives")
"""


def outcome(work):
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM.format(work=work)], capture_output=True, text=True, timeout=120
    )
    return done.returncode, done.stdout.strip(), done.stderr.strip()


@pytest.mark.parametrize("work", ["call(link)", "threading.Thread(target=call, args=[link]).start(); wait()"])
def test_spinning_code_is_ended_with_its_process(work):
    assert outcome(work) == (130, "", "Stopped at once. A run is as it was when it was last saved.")


def test_work_that_python_can_stop_leaves_the_process_alive():
    assert outcome("wait()") == (0, "lives", "")


def test_a_notebooks_kernel_is_left_to_its_user():
    work = "sys.modules['ipykernel'] = sys; threading.Thread(target=time.sleep, args=[4]).start(); wait()"
    status, output, message = outcome(work)
    assert (status, output, message.endswith("restart the kernel.")) == (0, "lives", True)
