"""Commands that users can paste: into bash or zsh, and on Windows into cmd.exe or PowerShell."""

import re
import shlex
import shutil
import sys
from pathlib import Path, PurePath

_PLAIN_ON_WINDOWS = re.compile(r"[\w./:\\+][\w./:\\+=-]*|--[\w-]+|-\w")
_POWERSHELL_QUOTES = re.compile("['\u2018-\u201b]")
_LIVE_IN_POWERSHELL = re.compile('[$`"\u201c-\u201e]')
"""What PowerShell acts on even between double quotes."""


def command(*arguments: object) -> str:
    """The text of a qarena command. If the shells of Windows need different texts, each gets a line."""
    return line(*_program(), *arguments)


def line(program: str, *arguments: object) -> str:
    """The text of any command. Give each file as a path, so that none is taken for an option."""
    words = [program, *map(_text, arguments)]
    if sys.platform != "win32":
        return shlex.join(words)
    in_cmd, in_powershell = " ".join(map(_for_cmd, words)), " ".join(map(_for_powershell, words))
    if not _PLAIN_ON_WINDOWS.fullmatch(program):
        in_powershell = f"& {in_powershell}"
    return in_cmd if in_cmd == in_powershell else f"\n  in cmd.exe:    {in_cmd}\n  in PowerShell: {in_powershell}"


def quoted(argument: object) -> str:
    """One argument, for a message that shows only a part of a command."""
    return (_for_cmd if sys.platform == "win32" else shlex.quote)(_text(argument))


def _program() -> list[str]:
    if shutil.which("qarena"):
        return ["qarena"]
    python = Path(sys.executable)  # its virtual environment has not been activated
    is_below = Path.cwd() in python.parent.parents
    return [str(python.relative_to(Path.cwd()) if is_below else python), "-m", "qarena"]


def _text(argument: object) -> str:
    if not isinstance(argument, PurePath):
        return str(argument)
    text = argument.as_posix()  # Windows takes these slashes too, and Git Bash takes no others
    return f"./{text}" if text.startswith(("-", "=", "~")) else text  # zsh expands =name


def _for_cmd(word: str) -> str:
    if _PLAIN_ON_WINDOWS.fullmatch(word):
        return word
    # cmd.exe expands %name% even between quotes, so each % stands outside them.
    parts = (re.sub(r'(\\*)("|$)', r"\1\1\2\2", part) for part in word.split("%"))
    return "^%".join(f'"{part}"' if part or not word else "" for part in parts)


def _for_powershell(word: str) -> str:
    if _LIVE_IN_POWERSHELL.search(word):
        return "'" + _POWERSHELL_QUOTES.sub(r"\g<0>\g<0>", word) + "'"
    return word if _PLAIN_ON_WINDOWS.fullmatch(word) else f'"{word}"'
