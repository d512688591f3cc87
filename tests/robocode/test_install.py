"""Finding Robocode and Java, and pairing them. The installs here are stand-ins that only tell their version."""

import os
import zipfile

import pytest

from qarena.engines import java
from qarena.engines.engine import EngineError
from qarena.engines.java import find_jdk
from qarena.engines.robocode import install
from qarena.engines.robocode.install import engine_jdk, find_robocode

pytestmark = pytest.mark.skipif(os.name == "nt", reason="The stand-ins for Java are shell scripts.")


def jdk_at(home, version):
    (home / "bin").mkdir(parents=True)
    for program in (home / "bin/java", home / "bin/javac"):
        program.write_text(f"#!/bin/sh\necho 'openjdk version \"{version}.0.2\"' >&2")
        program.chmod(0o755)
    return home


def robocode_at(home, version):
    (home / "robots/sample").mkdir(parents=True)
    (home / "libs").mkdir()
    zipfile.ZipFile(home / "libs/robocode.jar", "w").close()
    with zipfile.ZipFile(home / f"libs/robocode.core-{version}.jar", "w") as jar:
        jar.writestr("versions.md", f"## Version {version} (1-Jan-2026)\n\n## Version 1.0.0 (1-Jan-2002)")
    return home


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """A computer with nothing on it, all of whose usual places are inside the test's folder."""
    for name in ("JAVA_HOME", "ROBOCODE_HOME"):
        monkeypatch.delenv(name, raising=False)
    for name, folder in {"HOME": "me", "PATH": "path/bin", "PROGRAMFILES": "apps", "SYSTEMDRIVE": "c"}.items():
        monkeypatch.setenv(name, str(tmp_path / folder))
    monkeypatch.setenv("QARENA_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(install, "DEBIAN_HOME", tmp_path / "debian")
    usual = [
        (parent if parent.is_relative_to(tmp_path) else tmp_path / parent.relative_to("/"), pattern)
        for parent, pattern in java.usual_jdk_folders()
    ]
    monkeypatch.setattr(java, "usual_jdk_folders", lambda: usual)


@pytest.mark.parametrize("home", ["me/robocode", "c/robocode", "cache/downloads/robocode-1.11.1"])
def test_robocode_is_found_where_its_installers_put_it(tmp_path, home):
    robocode_at(tmp_path / home, "1.11.1")
    assert (find_robocode().version, find_robocode().samples) == ("1.11.1", tmp_path / home / "robots/sample")


def test_the_newest_robocode_is_taken_unless_robocode_home_names_another(tmp_path, monkeypatch):
    robocode_at(tmp_path / "c/robocode", "1.9.5.6"), robocode_at(tmp_path / "me/robocode", "1.10.0")
    assert find_robocode().version == "1.10.0"
    monkeypatch.setenv("ROBOCODE_HOME", str(robocode_at(tmp_path / "my robocode", "1.9.3.9")))
    assert find_robocode().version == "1.9.3.9"


@pytest.mark.parametrize(
    "home",
    [
        "path",
        "apps/Eclipse Adoptium/jdk-21.0.2-hotspot",
        "Library/Java/JavaVirtualMachines/temurin-21.jdk/Contents/Home",
        "opt/homebrew/opt/openjdk@21",
        "usr/lib/jvm/java-21-openjdk-amd64",
    ],
)
def test_a_jdk_is_found_where_its_installers_put_it(tmp_path, home):
    jdk_at(tmp_path / home, 21)
    assert (find_jdk().version, find_jdk().javac) == (21, tmp_path / home / "bin/javac")


def test_a_jdk_that_fits_is_preferred_unless_java_home_names_another(tmp_path, monkeypatch):
    robocode_at(tmp_path / "me/robocode", "1.9.3.9")
    jdk_at(tmp_path / "path", 25), jdk_at(tmp_path / "usr/lib/jvm/b", "1.8"), jdk_at(tmp_path / "usr/lib/jvm/a", 17)
    assert (find_jdk().version, engine_jdk().version) == (25, 17)
    monkeypatch.setenv("JAVA_HOME", str(tmp_path / "path"))
    with pytest.raises(EngineError, match="is Java 25"):
        engine_jdk()


@pytest.mark.parametrize(
    ("robocode", "jdk"), [("1.9.3.9", 11), ("1.9.3.9", 17), ("1.9.4.6", 19), ("1.10.3", 20), ("1.11.1", 25)]
)
def test_a_pair_that_works_is_taken(tmp_path, robocode, jdk):
    robocode_at(tmp_path / "me/robocode", robocode), jdk_at(tmp_path / "path", jdk)
    assert engine_jdk().version == jdk


@pytest.mark.parametrize(("robocode", "jdk"), [("1.9.3.9", 18), ("1.9.3.9", 21), ("1.9.5.6", 20), ("1.10.2", 25)])
def test_a_pair_that_cannot_play_is_refused_with_the_pair_to_install_but_may_compile(tmp_path, robocode, jdk):
    robocode_at(tmp_path / "me/robocode", robocode), jdk_at(tmp_path / "path", jdk)
    with pytest.raises(EngineError, match=rf"Robocode {robocode} .* Java {jdk}\. .*JDK 17 .* Robocode 1\.10\.3 or new"):
        engine_jdk()
    assert find_jdk().version == jdk


def test_what_is_missing_is_named(tmp_path, monkeypatch):
    with pytest.raises(EngineError, match=r"not installed.*qarena install robocode"):
        find_robocode()
    with pytest.raises(EngineError, match=r"no java on the PATH.*Install JDK 17"):
        find_jdk()
    monkeypatch.setenv("JAVA_HOME", str(jdk_at(tmp_path / "old", "1.8")))
    with pytest.raises(EngineError, match="is Java 8, and qarena needs 11 or newer"):
        find_jdk()
    monkeypatch.setenv("ROBOCODE_HOME", str(tmp_path))
    with pytest.raises(EngineError, match=r"lacks libs/robocode\.jar"):
        find_robocode()


def test_a_damaged_robocode_is_named(tmp_path):
    (robocode_at(tmp_path / "me/robocode", "1.11.1") / "libs/robocode.jar").write_text("cut")
    with pytest.raises(EngineError, match=r"robocode\.jar is damaged"):
        find_robocode()
