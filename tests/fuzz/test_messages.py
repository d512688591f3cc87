"""Whatever a mate sends to an exported bot of Tank Royale, the bot takes it in whole or leaves it out."""

import runpy
import sys
from types import SimpleNamespace

from fuzz.fuzzing import alter, dice

from qarena.games.post import Inbox, letters_in


def test_any_message_of_a_mate(monkeypatch):
    monkeypatch.setitem(sys.modules, "qarena_program", SimpleNamespace())
    monkeypatch.setitem(sys.modules, "qarena_values", SimpleNamespace(NUMBER=1, DROID=False))
    receive, kept = runpy.run_module("qarena.engines.royale.shell")["Shell"].receive, 0
    for draws in dice(300):
        inbox = Inbox()
        bot = SimpleNamespace(program=SimpleNamespace(client=SimpleNamespace(robot=SimpleNamespace(inbox=inbox))))
        [message] = alter([[0, -1, 0, 2.5, 7.0], None], draws)[:1]
        receive(bot, message)
        for sender, subject, numbers in letters_in(inbox):
            assert repr([sender, subject, *numbers]) == repr([message[0], message[2], *map(float, message[3:])])
            kept += 1
    assert kept
