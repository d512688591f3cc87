"""Marks for tests that cannot hold on every system."""

import platform
import sys

import pytest

AS_RECORDED = (sys.platform, platform.machine()) == ("linux", "x86_64")
"""Whether this is the kind of machine on which exact results were recorded. Others differ in the last bits."""

needs_recorded_bits = pytest.mark.skipif(not AS_RECORDED, reason="the exact results are those of Linux on x86-64")
not_on_windows = pytest.mark.skipif(sys.platform == "win32", reason="Windows does this in another way")
