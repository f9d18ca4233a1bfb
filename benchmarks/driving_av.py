"""Train automated vehicles under each reward and compare what they do to their followers on held-out events.

python benchmarks/driving_av.py pairs-train.csv pairs-test.csv out/
"""

import argparse
import time
from pathlib import Path

import pandas as pd

from signalctl.driving.ddpg import Settings, train_policy
from signalctl.driving.disturbance import drive_platoons
from signalctl.driving.events import read_events
from signalctl.driving.platoon import FOLLOWERS
from signalctl.driving.store import load_model, save_model

VARIANTS = {
    "selfish": ("selfish", {}),
    "md": ("md", {}),
    "emi": ("emi", {}),
    "md-own-only": ("md", {"own_weight": 0.2, "follower_weight": 0.0}),
}

parser = argparse.ArgumentParser(description=__doc__)
for name in ("train", "test", "out"):
    parser.add_argument(name, type=Path)
parser.add_argument("--seeds", type=int, default=3)
arguments = parser.parse_args()
train, test = read_events(arguments.train), read_events(arguments.test)

rows = []
for variant, (reward, weights) in VARIANTS.items():
    for seed in range(1, arguments.seeds + 1):
        folder = arguments.out / f"{variant}-{seed}"
        if not folder.exists():
            started = time.process_time()
            save_model(train_policy(train, reward, "mixed", seed, Settings(), **weights), folder)
            print(f"{folder.name}: {time.process_time() - started:.0f} s of CPU", flush=True)
        for follower in FOLLOWERS:
            figures = drive_platoons(test, load_model(folder), follower)
            means = {
                **figures.mean(),
                "min_ttc_s": figures["min_ttc_s"].median(),
                "collided": figures["collided"].sum(),
            }
            rows.append({"variant": variant, "seed": seed, "follower": follower, **means})

runs = pd.DataFrame(rows)
own = ["headway_s", "front_to_front_headway_s", "jerk_mps3", "min_ttc_s", "emergency_brake_rate", "collided"]
print(runs.groupby("variant")[own].mean().round(3).to_string())
disturbance = runs.pivot_table("follower_acceleration_mps2", ["variant", "seed"], "follower")[list(FOLLOWERS)]
print(disturbance.groupby("variant").mean().round(3).to_string())
reduction = 100 * (1 - disturbance / disturbance.loc["selfish"].mean())
print("Reduction against the selfish mean, %:")
print(reduction.groupby("variant").agg(["mean", "min", "max"]).round(1).to_string())
