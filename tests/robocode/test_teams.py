import zipfile

import pytest
from robocode.real_game import needs_robocode
from tanks.talkers import PRINTED, STARTS, write_talkers

import qarena
from qarena.engines.robocode.entrants import packed_in
from qarena.engines.robocode.watching import watch_in_engine
from qarena.errors import InputError

pytestmark = [needs_robocode, pytest.mark.usefixtures("here")]


def test_an_exported_team_talks_as_in_the_simulator():
    jar = qarena.export(write_talkers(), "twins.jar", name="me.Twins")
    assert packed_in(jar).members == ["me.Twins_1 1.0", "me.Twins_2 1.0"]
    film = watch_in_engine([jar, "Target"], STARTS | {"rounds": 1}, trust=False)
    assert sorted(line for _, who, line in film.printed if who == jar.name and "SYSTEM" not in line) == sorted(PRINTED)
    assert film.outcome == "twins.jar wins"
    with pytest.raises(InputError, match=r"holds the team me\.Twins, and only a single robot"):
        qarena.train("tank-classic", vs=jar)


def test_a_team_that_lacks_a_member_does_not_play_short():
    with zipfile.ZipFile("short.jar", "w") as jar:
        jar.writestr("lab/Short.team", "team.members=sample.Fire,sample.Walls,lab.Absent\n")
    with pytest.raises(InputError, match="Of its 3 members, 2 were found"):
        qarena.play("short.jar", "Target", engine="robocode", rounds=1, trust_robots=True)
