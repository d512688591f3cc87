"""The registered environments, each with the arguments that make it."""

from pathlib import Path
from typing import Any

NAMESPACE = "qarena/"
_HERE = Path(__file__).parent

IDS: dict[str, dict[str, Any]] = {
    "GridWorld-v0": {"recipe": "gridworld", "observations": "discrete"},
    "Tank-v0": {"recipe": "tank-classic"},
    "TankContinuous-v0": {"recipe": str(_HERE / "tank-continuous-v0.toml")},
    "Soccer-v0": {"recipe": str(_HERE / "soccer-v0.toml")},
    "Team-v0": {"recipe": str(_HERE / "team-v0.toml"), "team": "shared"},
    "VSS-v0": {"recipe": str(_HERE / "vss-v0.toml"), "observations": "raw", "info_features": 6},
}
STEP_LIMITS = {"VSS-v0": 1200}


def arguments_of(recipe: str | Path) -> dict[str, Any]:
    """Return the arguments that an id stands for, with or without its namespace. Anything else is a recipe."""
    name = str(recipe).lower().rpartition(NAMESPACE)[2]
    return next((dict(IDS[each]) for each in IDS if each.lower() == name), {"recipe": recipe})
