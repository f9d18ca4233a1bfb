"""Search for better constants for the planner, on generated networks.

    python benchmarks/fit_planner.py [--pairs 400] NAME...

Each pair of episodes meets the same traffic with every named setting moved up or down at random, and the settings
step towards the better of the two (simultaneous perturbation, Spall 1992). Single episodes differ by about 4 % by
chance alone, so a few hundred pairs show effects of half a percent.
"""

import argparse
from functools import partial

import numpy as np

from signalctl.agents.adaptive import Adaptive
from signalctl.planning import Settings
from signalctl.scenario.spec import load
from signalctl.training.episodes import Episodes
from signalctl.training.learner import Rollouts
from signalctl.workers.pool import Workers

FAMILIES = ("random", "random-arterial", "random-district")
NUDGE, RATE = 0.35, 0.6  # of a setting's logarithm
LARGEST_GAP = 0.06  # so that one lock-up does not throw the search


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="+", choices=Settings._fields, metavar="NAME")
    parser.add_argument("--pairs", type=int, default=400)
    given = parser.parse_args()
    logarithms, path = np.log([getattr(Settings(), name) for name in given.names]), []
    with Workers(2) as workers:
        rollouts = Rollouts(Episodes([load(name) for name in FAMILIES], seed=1, networks=40), workers)
        for _ in range(given.pairs):
            signs = rollouts.rng.choice([-1, 1], len(logarithms))
            tried = (dict(zip(given.names, np.exp(logarithms + way * NUDGE * signs), strict=True)) for way in (1, -1))
            played = rollouts.play([partial(Adaptive, settings=Settings(**own)) for own in tried], rollouts.draw(1))
            up, down = (np.log(figures["delay_s"] * figures["person_delay_s"]) / 2 for [figures] in played)
            logarithms = logarithms - RATE * signs * np.clip((up - down) / 2, -LARGEST_GAP, LARGEST_GAP)
            path.append(logarithms)
    for name, value in zip(given.names, np.exp(np.mean(path[len(path) // 2 :], axis=0)), strict=True):
        print(f"{name}: {getattr(Settings(), name):g} -> {value:.3g}")


if __name__ == "__main__":
    main()
