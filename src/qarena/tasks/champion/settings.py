"""The champion's numbers. The defaults are first guesses; its recipe holds those that offline tuning found."""

from qarena import duel


class Settings(duel.Settings):
    q_learning: bool = True  # Follow the learned actions, or else it shields while it can, and fires as usual.
    shield: bool = True  # Start each battle by shooting the enemy's bullets down, for as long as that pays.
    powers: bool = True  # Choose among the powers, or else fire as usual and learn nothing about them.

    stop: float = 5.0  # Reward for a bullet that the shield stops. It stands for those of later rounds too.

    doubt: float = 0.5  # Added to the gun's views, in units of an even spread, as few cases rule nothing out.
    gun_blur: float = 0.45  # How far the gun spreads a case, in half widths of the target.
    cover: float = 1.0  # How much the gun heeds the shadow that its bullet would cast on the planned path.
    gun_rate: float = 0.02  # How quickly the gun shifts its trust among its views.

    distance: float = 550.0  # Pixels from the enemy at which it stops backing away.
    retreat: float = 0.9  # How steeply it backs away.
    crowding: float = 0.3  # The damage that being 300 px from the enemy is worth avoiding, while it fires hard.
    wall_probe: float = 130.0  # Pixels ahead at which it starts to turn from a wall.
    caution: float = 3.0  # How many of its own points one of the enemy's is worth, as at a share of 75%.
    toll: float = 0.2  # Paid for any power but the usual, so that noise alone does not lead it astray.
    trials: int = 5  # Paths that it tries every few turns, and three times as many at a new wave.
    later_wave: float = 0.6  # How much the second wave counts beside the first.

    power: float = 1.9  # The usual bullet power.
    thrift: float = 45.0  # Below this energy it fires less.
    point_blank: float = 150.0  # Within this distance it fires at full power.
