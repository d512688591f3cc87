"""The test suite's violent random play, for ten million steps: python benchmarks/soccer_soundness.py"""

import runpy
from pathlib import Path

STEPS = 10_000_000


def main() -> None:
    soak = runpy.run_path(str(Path(__file__).parents[1] / "tests/soccer/soccer_soak.py"))["soaked"](STEPS)
    print(f"{STEPS:,} steps; numbers that were not finite: {soak.not_finite}")
    for name in ("robot_to_wall", "ball_to_wall", "robot_to_robot", "ball_to_robot"):
        print(f"Least room from a centre, {name.replace('_', ' ')}: {1000 * getattr(soak, name):.1f} mm")
    print(f"Longest move in a step: {1000 * soak.longest_move:.1f} mm")


if __name__ == "__main__":
    main()
