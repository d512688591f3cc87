"""Run qarena as users do."""

import json
import subprocess
import sys

COMMAND = [sys.executable, "-m", "qarena"]


def qarena(*args, **options):
    return subprocess.run([*COMMAND, *map(str, args)], capture_output=True, encoding="utf-8", timeout=600, **options)


def json_of(*args, **options):
    done = qarena(*args, "--json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def start(*args, **options):
    return subprocess.Popen(
        [*COMMAND, *map(str, args)], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )
