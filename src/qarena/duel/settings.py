"""The numbers by which cases are kept and compared."""

from qarena import Record


class Settings(Record):
    """These are the numbers of the senses. Let a task's `Settings` inherit them, and a recipe can set them."""

    cases: bool = True  # Keep this battle's cases. Without them, only simple guns are expected.
    shadows: bool = True  # Know which places its own bullets shield.

    flight: float = 3.0  # How much the bullet's flight time counts when cases are compared.
    sideways: float = 3.0  # The same for the target's speed across the line of sight.
    closing: float = 1.5  # The same for its speed along that line.
    acceleration: float = 2.0  # The same for its change of speed.
    room_ahead: float = 3.0  # The same for how far round it could get by going on.
    room_behind: float = 1.5  # The same for how far round it could get by reversing.
    since_reversal: float = 2.0  # The same for the time since it reversed.
    since_braking: float = 2.0  # The same for the time since it braked.
    travel: float = 1.5  # The same for how far round it has lately come.
    off_beat: float = 1.0  # The same for the time from a real shot.
    ageing: float = 1.0  # The same for a case's age, in the views that forget.
    softness: float = 0.3  # Added to squared distances between cases, so that none outweighs all others.

    danger_blur: float = 0.04  # How far a case spreads on an enemy's wave, in guess factors.
    danger_rate: float = 0.03  # How quickly trust shifts among the guesses at the enemy's aim.
