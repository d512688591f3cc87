"""What reports and replays share: templates that keep users' text as text, saving, and display in a notebook."""

import base64
import html
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, ClassVar, Protocol, TypeVar

import jinja2

from qarena.errors import InputError, explaining_files
from qarena.files.disk import write_for_user

_templates = jinja2.Environment(
    loader=jinja2.PackageLoader("qarena.views"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.filters["base64"] = lambda content: base64.b64encode(content).decode()


def rendered(template: str, /, **values: Any) -> str:
    return _templates.get_template(template).render(values)


def check_target(path: str | Path, suffixes: tuple[str, ...]) -> Path:
    path = Path(path)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the file's name should end in {' or '.join(suffixes)}.")
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"{path}: {'that is a folder' if path.is_dir() else f'there is no folder {path.parent}'}.")
    return path


@explaining_files()
def save_as(path: str | Path, formats: Mapping[str, Callable[[], bytes]]) -> Path:
    """Write the format that the file's suffix asks for."""
    path = check_target(path, tuple(formats))
    content = formats[path.suffix.lower()]()
    with write_for_user(path) as file:
        file.write(content)
    return path


class View(Protocol):
    """A report or a replay."""

    suffixes: ClassVar[tuple[str, ...]]

    def save(self, path: str | Path) -> Path: ...


V = TypeVar("V", bound=View)


def made_and_saved(kind: type[V], out: str | Path | None, *arguments: Any) -> V:
    """Make a view, and save it if `out` is given. A bad `out` is refused before the work."""
    target = None if out is None else check_target(out, kind.suffixes)
    view = kind(*arguments)
    if target:
        view.save(target)
    return view


def framed(page: str, height: int) -> str:
    """Wrap a page for a notebook's output, so that it stays apart from the notebook's own styles and scripts."""
    style = f"width: 100%; height: {height}px; border: 0"
    return f'<iframe sandbox="allow-scripts allow-downloads" style="{style}" srcdoc="{html.escape(page)}"></iframe>'
