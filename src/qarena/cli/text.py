"""Users' text on its way to the terminal."""

import re

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def harmless(text: object) -> str:
    """Spell out the characters that a terminal would obey, such as an escape in a name. Lines and tabs stay."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], str(text))
