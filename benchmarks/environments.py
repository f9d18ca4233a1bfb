"""One episode of each environment beside sumo-rl, deciding at random every 5 s, each in a process of its own."""

import os
import statistics
import subprocess
import sys
import time

import numpy as np
import pandas as pd
from real_scenarios import config_of

from signalctl import sumo_tools
from signalctl.scenario.config import read_config
from signalctl.scenario.spec import load

RULES = {"rules.yellow_s": 3}
SOCKET = "sumo-rl (TraCI, as installed)"


def pettingzoo(source, **options):
    from signalctl.envs import parallel_env

    env, rng = parallel_env(source, overrides=RULES, **options), np.random.default_rng(1)
    counts = [env.action_space(id).n for id in env.possible_agents]

    def episode():
        env.reset(seed=1)
        while env.agents:
            env.step(dict(zip(env.agents, rng.integers(counts), strict=True)))

    env.reset()
    env.step(dict.fromkeys(env.agents, 0))  # Loads the compiled code.
    env.close()
    return episode


def vector(source):
    from signalctl.envs import SignalVecEnv

    env, rng = SignalVecEnv(source, overrides=RULES), np.random.default_rng(1)

    def episode():
        env.seed(1)
        env.reset()
        while not env.step(rng.integers(env.simulations[0].phase_counts))[2].all():
            pass

    env.reset()
    env.step(np.zeros(env.num_envs, int))
    env.close()
    return episode


def sumo_rl(source):
    from sumo_rl import SumoEnvironment

    config, rng = read_config(load(source)), np.random.default_rng(1)
    env = SumoEnvironment(
        str(config.net_file),
        ",".join(map(str, config.files("route-files"))),
        begin_time=int(config.begin_s),
        num_seconds=int(config.end_s - config.begin_s),
        yellow_time=3,
        sumo_warnings=False,
        additional_sumo_cmd="--no-step-log",
    )
    counts = [env.action_spaces(id).n for id in env.ts_ids]

    def episode():
        env.reset(seed=1)
        while not env.step(dict(zip(env.ts_ids, rng.integers(counts), strict=True)))[2]["__all__"]:
            pass
        env.close()

    return episode


CONTESTANTS = {
    "parallel_env": pettingzoo,
    "parallel_env, queue reward": lambda source: pettingzoo(source, reward="queue"),
    "SignalVecEnv": vector,
    "sumo-rl (libsumo)": sumo_rl,
    SOCKET: sumo_rl,
}


def measure(name, source):
    """The median episode's seconds, from reset to its end, and their ratio to those inside `simulationStep`."""
    os.environ |= {"SUMO_HOME": str(sumo_tools.home())}
    if name == "sumo-rl (libsumo)":
        os.environ["LIBSUMO_AS_TRACI"] = "quiet"
    episode, stepping, totals, ratios = CONTESTANTS[name](source), [], [], []
    if name != SOCKET:
        api = sys.modules["traci" if "sumo-rl" in name else "libsumo"]
        step = api.simulationStep

        def timed_step():
            began = time.perf_counter()
            step()
            stepping.append(time.perf_counter() - began)

        api.simulationStep = timed_step
    for _ in range(1 if name == SOCKET else 3):
        stepping.clear()
        began = time.perf_counter()
        episode()
        totals.append(time.perf_counter() - began)
        ratios.append(totals[-1] / sum(stepping) if stepping else np.nan)
    return statistics.median(totals), statistics.median(ratios)


def tables(folder, out):
    rows = {}
    for name in CONTESTANTS:
        for scenario in ("cologne8", "ingolstadt7", "grid4x4")[: 1 if name == SOCKET else None]:
            command = [sys.executable, __file__, name, config_of(folder, scenario), out / "sumo-rl"]
            seconds, ratio = map(float, subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.split()[-2:])
            rows.setdefault(name, {})[scenario] = f"{seconds:.2f} s" + ("" if name == SOCKET else f" ({ratio:.2f})")
    return {"environments": pd.DataFrame.from_dict(rows, orient="index").rename_axis("Environment")}


if __name__ == "__main__":
    sys.path.append(sys.argv[3])
    print(*measure(*sys.argv[1:3]))
