"""A user's robot as Java source: which class it is, which other files it needs, and compiling them."""

import codecs
import re
import tempfile
from pathlib import Path

from qarena.engines.engine import EngineError
from qarena.engines.robocode.install import engine_jdk, run_javac
from qarena.errors import CodeError
from qarena.files.disk import read_limited

MAX_SOURCE_BYTES = 10_000_000

_COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:[^"\\\n]|\\.)*+"?', re.DOTALL)
_PACKAGE = re.compile(r"\bpackage\s+([\w$. \t]+);")
_DOTTED_NAME = re.compile(r"(?<![\w.])\w++(?:\.\w++)*(?=\.[\w*])")


def _text_of(source: Path) -> str:
    """Read a source however an editor saved it. javac takes neither a byte order mark nor a mix of encodings."""
    content = read_limited(source, MAX_SOURCE_BYTES)
    try:
        return content.decode("utf-16" if content[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig")
    except UnicodeError:
        return content.decode("cp1252", errors="replace")


def _code_of(source: Path) -> str:
    return _COMMENT_OR_STRING.sub(" ", _text_of(source))


def class_in(source: Path) -> str:
    """Return the name, with slashes, of the class that a .java file is named after."""
    package = _PACKAGE.search(_code_of(source))
    return "/".join([*re.findall(r"[\w$]+", package[1] if package else ""), source.stem])


def declares_robot(source: Path) -> bool:
    """Return whether the file's own class is public, is not abstract, and extends a class that is named as a robot."""
    declaration = rf"\bpublic\s+(?:final\s+)?class\s+{re.escape(source.stem)}\s+extends\s+[\w.]*Robot\b"
    return bool(re.search(declaration, _code_of(source)))


def root_of(file: Path, name: str) -> Path | None:
    """Return the folder under which a class's file lies by its package, or None if it does not lie that way."""
    package = name.split("/")[:-1]
    folders = file.resolve().parents
    is_in_place = [folder.name for folder in folders][: len(package)] == package[::-1]
    return folders[len(package)] if is_in_place else None


def compile_robot(source: Path, classes: Path) -> None:
    """Compile a robot, with the sources that it uses from its own folder and from other packages under its root."""
    name = class_in(source)
    root, own_package = root_of(source, name), Path(name).parent
    folders, waiting = {own_package: source.parent}, [own_package]
    with tempfile.TemporaryDirectory(prefix="qarena-") as scratch:
        while waiting:
            package = waiting.pop()
            Path(scratch, package).mkdir(parents=True, exist_ok=True)
            for file in filter(Path.is_file, folders[package].glob("*.java")):
                Path(scratch, package, file.name).write_text(_text_of(file), "utf-8", newline="")
                for used in _packages_in(file, root) - folders.keys() if root else ():
                    folders[used] = Path(str(root), used)
                    waiting.append(used)
        main = Path(scratch, own_package, source.name)
        main.write_text(_text_of(source), "utf-8", newline="")
        try:
            run_javac(engine_jdk(), ["-sourcepath", scratch, str(main)], classes, source)
        except EngineError as error:
            message = str(error)
            for package, folder in sorted(folders.items(), reverse=True):
                message = message.replace(str(Path(scratch, package)), str(folder))
            raise CodeError(message) from None


def _packages_in(source: Path, root: Path) -> set[Path]:
    """Return the packages under `root` that a source may use."""
    names = {tuple(name.split(".")) for name in _DOTTED_NAME.findall(_code_of(source)) if len(name) < 200}
    packages = {Path(*parts[:end]) for parts in names for end in range(1, len(parts) + 1)}
    return {package for package in packages if (root / package).is_dir()}
