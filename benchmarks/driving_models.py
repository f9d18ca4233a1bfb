"""Fit every car-following model on one table and score it on another.

python benchmarks/driving_models.py pairs-train.csv pairs-test.csv out/ [MODEL...]
"""

import argparse
import time
from pathlib import Path

from signalctl.driving import jobs
from signalctl.driving.braking import braking_leaders
from signalctl.driving.events import read_events
from signalctl.driving.rollout import rollout
from signalctl.driving.store import load_model

parser = argparse.ArgumentParser(description=__doc__)
for name in ("train", "test", "out"):
    parser.add_argument(name, type=Path)
parser.add_argument("models", nargs="*", default=jobs.MODELS)
parser.add_argument("--seed", type=int, default=1)
arguments = parser.parse_args()
recorded = read_events(arguments.test).tracks()

print(
    "model, CPU s, MSE, interval, less speed matching, collisions, median TTC, collisions at 3, 4 and 6 m/s², unaided"
)
for name in arguments.models:
    folder, started = arguments.out / f"{name}-{arguments.seed}", time.process_time()
    jobs.fit(arguments.train, name, folder, arguments.seed)
    cpu_s = time.process_time() - started
    model = load_model(folder)
    result = jobs.evaluate(arguments.test, model, folder / "test")
    print(
        f"{name}, {cpu_s:.1f}, {result['spacing_mse_m2']:.2f},",
        "{:.2f} to {:.2f},".format(*result["spacing_mse_interval_m2"]),
        "{:.2f} to {:.2f},".format(*result["mse_less_speed_matching_interval_m2"]),
        f"{result['collision_rate']:.3f}, {result['min_ttc_median_s']:.1f},",
        [int((rollout(model, braking_leaders(recorded, rate)).gap.min(0) < 0).sum()) for rate in (3, 4, 6)],
        result.get("braking_collision_rate_without_emergency_brake", ""),
        flush=True,
    )
