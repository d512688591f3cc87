"""A user's Java robot as a jar, whether it came as one, as a .java or .class file, or as a folder of those."""

import io
import re
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path

import javaproperties

from qarena.engines.robocode.class_file import ABSTRACT, PUBLIC, ClassFile, subclass
from qarena.engines.robocode.entrants import MAX_JAR_BYTES, packed_in, robot_in
from qarena.engines.robocode.sources import class_in, compile_robot, declares_robot, root_of
from qarena.errors import InputError
from qarena.files.disk import read_limited
from qarena.lab.opponents.lookup import JAVA_SUFFIXES, is_stored

MAX_NAME_LENGTH = 32  # Robocode's limit, for the first part of the package and for the class

_ROBOT_KINDS = re.compile(r"robocode/(\w*Robot|robotinterfaces/I\w+Robot)")
_CLASS_NAME = re.compile(r"[\w$]+(?:[./][\w$]+)*")


def robots_at(path: Path) -> list[Path]:
    """Return the file of each Java robot that a path stands for.

    A folder stands for the jars in it. Without any, it stands for the robots under it, compiled or else as source.
    """
    if not path.is_dir():
        return [path] if path.suffix.lower() in JAVA_SUFFIXES else []
    if is_stored(path):
        return []
    if jars := [file for file in sorted(path.iterdir()) if file.suffix.lower() == ".jar" and file.is_file()]:
        return [jar for jar in jars if not jar.name.startswith(".")]  # macOS leaves ._NAME files on foreign disks
    compiled = [file for file in sorted(path.rglob("[!.]*.class")) if _is_robot(file)]
    return compiled or [file for file in sorted(path.rglob("[!.]*.java")) if declares_robot(file)]


def _read_class(file: Path) -> ClassFile:
    return ClassFile.of(read_limited(file, MAX_JAR_BYTES), file)


def _classes_used(file: Path) -> dict[str, ClassFile]:
    """Return the class in a file, and then every class under its root that it leads to."""
    main = _read_class(file)
    root, used, waiting, tried = root_of(file, main.name), {main.name: main}, [main], {main.name}
    while waiting:
        texts = (re.sub(r"(?<=[(\[;)<])\[*[BCDFIJSZ]*L|^L(?=.*;)", " ", text) for text in waiting.pop().texts)
        names = {name.replace(".", "/") for text in texts for name in _CLASS_NAME.findall(text) if len(name) < 200}
        for name in sorted(names - tried):
            other = root / f"{name}.class" if root else file.with_name(f"{Path(name).name}.class")
            if other.is_file() and (found := _read_class(other)).name == name:
                used[name] = found
                waiting.append(found)
        tried |= names
    return used


def _is_robot(file: Path) -> bool:
    main = _read_class(file)
    if main.flags & (PUBLIC | ABSTRACT) != PUBLIC or "$" in main.name or main.parents == ("java/lang/Object",):
        return False
    classes, ancestors = _classes_used(file), list(main.parents)
    for ancestor in ancestors:
        if ancestor in classes:
            ancestors += classes.pop(ancestor).parents
    return any(map(_ROBOT_KINDS.fullmatch, ancestors))


def files_in(jar: Path, ending: str = "") -> dict[str, bytes]:
    """Return the files of a robot's jar whose names have this ending."""
    try:
        with zipfile.ZipFile(jar) as archive:
            entries = [each for each in archive.infolist() if each.filename.endswith(ending) and not each.is_dir()]
            if sum(each.file_size for each in entries) > MAX_JAR_BYTES:
                raise InputError(f"{jar}: a robot's jar may hold at most {MAX_JAR_BYTES:,} bytes.")
            return {each.filename: archive.read(each) for each in entries}
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(f"{jar}: not a jar, or a damaged one ({error}).") from None


def properties_in(jar: Path) -> dict[str, str]:
    """Return the properties of the one robot in a jar."""
    name = robot_in(jar)
    own = files_in(jar, f"{name.replace('.', '/')}.properties").values()
    return javaproperties.loads(next(iter(own), b"")) | {"robot.classname": name}


def described(robot: Path) -> dict[str, str]:
    """Return the properties of the robot in a jar, .class or .java file. They hold its `robot.classname`."""
    if robot.suffix.lower() == ".jar":
        return properties_in(robot)
    name = class_in(robot) if robot.suffix.lower() == ".java" else _read_class(robot).name
    beside, stated = robot.with_suffix(".properties"), {}
    if beside.is_file():
        try:
            stated = javaproperties.loads(read_limited(beside, MAX_JAR_BYTES))
        except javaproperties.InvalidUEscapeError as error:
            raise InputError(f"{beside}: {error}.") from None
    return stated | {"robot.classname": name.replace("/", ".")}


def pack(robot: Path, jar: Path) -> None:
    """Write the robot in a jar, .class or .java file as a jar, with its properties and its data folder."""
    if robot.suffix.lower() == ".jar":
        packed_in(robot)
        shutil.copyfile(robot, jar)
        return
    properties = described(robot)
    name = properties["robot.classname"].replace(".", "/")
    with tempfile.TemporaryDirectory(prefix="qarena-") as scratch:
        compiled = robot
        if robot.suffix.lower() == ".java":
            compile_robot(robot, Path(scratch))
            compiled = Path(scratch, f"{name}.class")
        if not (compiled.is_file() and _is_robot(compiled)):
            raise InputError(
                f"{robot}: {robot.stem} is no robot. That is a public class that extends one of Robocode's."
            )
        files = {f"{used}.class": each.content for used, each in _classes_used(compiled).items()}
    files[f"{name}.properties"] = properties_file(properties)
    for file in filter(Path.is_file, sorted(robot.with_suffix(".data").glob("*"))):
        files[f"{name}.data/{file.name}"] = read_limited(file, MAX_JAR_BYTES)
    jar.write_bytes(zipped(files))


def renamed(jar: Path, number: int) -> bytes:
    """Return a jar in which the same robot has a class name, and so a data folder, of its own.

    The new class only extends the old one, so none of the robot's code changes.
    """
    old, files = robot_in(jar).replace(".", "/"), files_in(jar)
    package, slash, robot = old.rpartition("/")
    new = f"{package}{slash}{robot[: MAX_NAME_LENGTH - 5]}_v{number}"
    properties = properties_in(jar) | {"robot.classname": new.replace("/", ".")}
    kept = {
        re.sub(rf"^{re.escape(old)}\.data/", f"{new}.data/", path): content
        for path, content in files.items()
        if not (path.endswith(".properties") and b"robot.classname" in content)
    }
    kept[f"{old}.class"] = ClassFile.of(files.get(f"{old}.class", b""), f"{jar.name}: {old}.class").extensible()
    return zipped(kept | {f"{new}.class": subclass(new, old), f"{new}.properties": properties_file(properties)})


def code_size(files: Mapping[str, bytes]) -> int:
    """Return the bytes of code in the files of a jar, as RoboRumble counts them."""
    return sum(ClassFile.of(content, path).code_size for path, content in files.items() if path.endswith(".class"))


def properties_file(properties: Mapping[str, str]) -> bytes:
    """Return a robot's .properties file, which has no date."""
    return javaproperties.dumps(properties, timestamp=False).encode("ascii")


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Pack the files with no dates, so that the same robot always gives the same jar."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as jar:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            jar.writestr(entry, data, zipfile.ZIP_STORED if name.endswith(".gz") else zipfile.ZIP_DEFLATED)
    return content.getvalue()
