"""A suggested command gives its program the very words that were meant, in each real shell."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from qarena.files import shell

WORDS = ["--set", "alpha=0.1,0.2", "opponents=['Fire']", "a b", "it's", "(1)&echo;x|y>z^", "#1", "café", "{a}", "@a"]
WORDS += ["$HOME", "`x`", "%PATH%", "100%", "a!b", "*", "a\\b"]
PATHS = [Path("runs", "my run"), Path("-x"), Path("=ls"), Path("~")]
WINDOWS = sys.platform == "win32"
OFFLINE = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
REQUIRED = ["cmd"] if WINDOWS else ["bash", "zsh"]


def pasted(name, text):
    """What a shell prints when it is given a command."""
    if not shutil.which(name) and os.environ.get("CI") != "true":
        pytest.skip(f"{name} is not installed")
    if name == "cmd":
        return subprocess.check_output(text, shell=True, text=True)
    return subprocess.check_output([name, "-c", text], text=True, env=os.environ | OFFLINE)


def form_for(label, text):
    return text.partition(f"in {label}:")[2].partition("\n")[0].strip() or text


@pytest.fixture
def echo(here):
    """The start of a command that prints its arguments."""
    (here / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))", "utf-8")
    return sys.executable, "echo.py"


def check(printed):
    words = json.loads(printed)
    assert words[: len(WORDS)] == WORDS
    assert [Path(word) for word in words[len(WORDS) :]] == PATHS
    assert not any(word.startswith("-") for word in words[len(WORDS) :])


@pytest.mark.parametrize("name", REQUIRED)
def test_words_arrive_unchanged(name, echo):
    check(pasted(name, form_for("cmd.exe", shell.line(*echo, *WORDS, *PATHS))))


@pytest.mark.skipif(WINDOWS and not shutil.which("pwsh"), reason="Wine has no PowerShell")
def test_words_arrive_unchanged_in_powershell(echo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        text = shell.line(*echo, *WORDS, *PATHS)
    check(pasted("pwsh", form_for("PowerShell", text)))


def test_an_ordinary_command_has_one_form_on_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    assert shell.line("qarena", "train", "--resume", Path("runs", "my run")) == 'qarena train --resume "runs/my run"'


def test_a_command_works_though_its_environment_is_not_active(here, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")
        text = shell.command("new", Path("my tank"))
    pasted(REQUIRED[0], form_for("cmd.exe", text))
    assert (here / "my tank.toml").exists()
