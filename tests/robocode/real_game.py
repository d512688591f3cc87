"""What the tests of the real engine share."""

import os
import shutil

import pytest

from qarena.engines.engine import EngineError
from qarena.engines.robocode.install import compile_java, engine_jdk, find_robocode


def _missing():
    try:
        find_robocode(), engine_jdk()
    except EngineError as error:
        return str(error)
    return ""


_PROBLEM = _missing()
needs_robocode = pytest.mark.skipif(bool(_PROBLEM) and os.environ.get("CI") != "true", reason=_PROBLEM)


def build_robots(folder, bodies):
    """A jar for each robot in `bodies`, which maps a name to the inside of its class in the package lab."""
    sources, classes = folder / "sources", folder / "classes"
    sources.mkdir(parents=True)
    for name, body in bodies.items():
        source = f"package lab; import java.io.*; import robocode.*; public class {name} extends AdvancedRobot"
        (sources / f"{name}.java").write_text(f"{source} {{ {body} }}", encoding="utf-8")
    compile_java(sources, classes)

    jars = {}
    for name in bodies:
        package = folder / name / "lab"
        package.mkdir(parents=True)
        shutil.copy(classes / "lab" / f"{name}.class", package)
        properties = f"robot.classname=lab.{name}\nrobot.version=1.0\n"
        (package / f"{name}.properties").write_text(properties, encoding="latin-1")
        jars[name] = folder / f"{name}.jar"
        shutil.move(shutil.make_archive(folder / name, "zip", folder / name), jars[name])
    return jars
