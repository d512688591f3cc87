"""Fit the champion's two models to battles against real robots, and write them into its source.

    python benchmarks/champion_models.py gather JARS LESSONS    one battle against each jar in a folder
    python benchmarks/champion_models.py fit LESSONS

`gather` uses the models as they stand, and adds to the lessons that are there. `fit` first leaves out every fourth
opponent, and prints how well it then predicts those. The weights that it writes are fitted to all.
"""

import itertools
import sys
import tempfile
import textwrap
import uuid
from pathlib import Path

import numpy as np

import qarena
from qarena.duel import BINS
from qarena.tasks.champion import models
from qarena.tasks.champion.models import BINS_TO_A_KNOT, HIDDEN, INPUTS, KNOTS, SENSES, UNREVISED

FOLDER = Path(models.__file__).parent
MODELS = {"gun": models.GUN, "danger": models.DANGER}
EPOCHS, BATCH, RATE, DECAY = 8, 256, 0.01, 0.02
TENTS = np.maximum(1 - abs(np.arange(BINS) / BINS_TO_A_KNOT - np.arange(KNOTS)[:, None]), 0).astype(np.float32)
"""How much each knot counts in each bin."""


def gather(jars, lessons):
    Path(lessons).mkdir(exist_ok=True)
    changes = {"task.source": FOLDER / "lessons.py", "task.shield": False, "worlds": 1, "evaluation_rounds": 0}
    robot = qarena.train("tank-champion", rounds=0, from_run="champion", settings=changes, out=Path(scratch, "robot"))
    for jar in sorted(Path(jars).glob("*.jar")):
        recordings = qarena.record(robot, vs=jar, out=scratch, jobs=1)
        found = qarena.run_over(robot, *recordings, each_battle=["battle.lessons"])
        arrays = {}
        for name, model in MODELS.items():
            count, kept = found.battles["battle.lessons"][0, model]
            evidence, outcome = kept[:count]["evidence"], kept[:count]["outcome"]
            parts = {"inputs": evidence["inputs"], "senses": evidence["senses"]["bins"], "outcome": outcome["bins"]}
            arrays |= {f"{name}_{part}": array.astype(np.float16) for part, array in parts.items()}
        np.savez(Path(lessons, f"{jar.stem} {uuid.uuid4().hex}.npz"), **arrays)
        print(
            f"{jar.name}: {len(arrays['gun_inputs']):,} shots given, {len(arrays['danger_inputs']):,} taken", flush=True
        )


def read(files, name):
    """Return the inputs, the senses and the outcomes of all the lessons that could have happened."""
    parts = [np.concatenate([np.load(f)[f"{name}_{part}"] for f in files]) for part in ("inputs", "senses", "outcome")]
    return [part[parts[-1].any(axis=1)].astype(np.float32) for part in parts]


def with_ones(rows):
    return np.concatenate([rows, np.ones((len(rows), 1), np.float32)], axis=1)


def likelihoods(weights, inputs, senses, outcome):
    """Return the logarithm of each outcome's chance, and the gradients of their mean. See `models.find_revision`."""
    lower, upper = weights
    hidden = np.tanh(with_ones(inputs) @ lower)
    worths = with_ones(hidden) @ upper
    scores = senses[:, UNREVISED] + (worths[:, None, :SENSES] @ senses)[:, 0] + worths[:, SENSES:] @ TENTS
    chances = np.exp(scores - scores.max(axis=1, keepdims=True))
    chances /= chances.sum(axis=1, keepdims=True)
    likelihood = (chances * outcome).sum(axis=1, keepdims=True) + 1e-9
    by_score = chances * (outcome / likelihood - 1) / len(inputs)
    by_worth = np.concatenate([(senses @ by_score[..., None])[..., 0], by_score @ TENTS.T], axis=1)
    by_sum = by_worth @ upper[:-1].T * (1 - hidden**2)
    return np.log(likelihood[:, 0]), (with_ones(inputs).T @ by_sum, with_ones(hidden).T @ by_worth)


def first_weights(generator):
    lower = generator.normal(0, INPUTS**-0.5, (INPUTS + 1, HIDDEN))
    return [lower.astype(np.float32), np.zeros((HIDDEN + 1, SENSES + KNOTS), np.float32)]


def fitted(lessons):
    """Climb the likelihood with Adam, with a falling rate and decaying weights."""
    generator, count = np.random.default_rng(0), len(lessons[0])
    weights = first_weights(generator)
    means, squares = ([np.zeros_like(layer) for layer in weights] for _ in range(2))
    epochs = (np.array_split(generator.permutation(count), count // BATCH) for _ in range(EPOCHS))
    batches = list(itertools.chain(*epochs))
    for step, rows in enumerate(batches, 1):
        rate, gradients = RATE * (1 - step / len(batches)), likelihoods(weights, *(part[rows] for part in lessons))[1]
        for layer, mean, square, gradient in zip(weights, means, squares, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += max(0.01, 1 / step) * (gradient**2 - square)
            layer += rate * (mean / (np.sqrt(square) + 1e-8) - DECAY * layer)
    return weights


def as_source(name, array):
    numbers = textwrap.fill(" ".join(f"{number:.3f}" for number in array.ravel()), 120, break_on_hyphens=False)
    return f'_{name} = """\n{numbers}\n"""\n{name} = np.array(_{name}.split(), float).reshape{array.shape}\n'


def fit(lessons):
    files = sorted(Path(lessons).glob("*.npz"))
    opponents = {file: file.stem.rpartition(" ")[0] for file in files}
    unseen = sorted(set(opponents.values()))[::4]
    for name in MODELS:
        weights = fitted(read([file for file in files if opponents[file] not in unseen], name))
        gains = []
        for opponent in unseen:
            held = read([file for file in files if opponents[file] == opponent], name)
            unrevised = likelihoods(first_weights(np.random.default_rng()), *held)[0]
            gains.append(np.mean(likelihoods(weights, *held)[0] - unrevised) / np.log(2))
        print(f"{name}: {np.mean(gains):+.3f} bits a shot on {len(gains)} unseen robots, {min(gains):+.3f} at worst")
    lower, upper = map(np.array, zip(*(fitted(read(files, name)) for name in MODELS), strict=True))
    header = (
        '"""The weights of the models. `benchmarks/champion_models.py` writes this file."""\n\nimport numpy as np\n\n'
    )
    (FOLDER / "weights.py").write_text(header + as_source("LOWER", lower) + as_source("UPPER", upper))


if __name__ == "__main__":
    steps = {"gather": gather, "fit": fit}
    if len(sys.argv) < 3 or sys.argv[1] not in steps:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        steps[sys.argv[1]](*sys.argv[2:])
