"""Time one episode of each environment beside sumo-rl, deciding at random every 5 s, each in a process of its own.

pip install --no-deps sumo-rl  # its dependencies are here already, and this keeps SUMO's release
python benchmarks/environments.py cologne8.sumocfg
"""

import argparse
import os
import resource
import statistics
import subprocess
import sys
import time

import numpy as np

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


def cpu_s():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def measure(name, source, repeats, cpu):
    """The median episode's seconds, from reset to its end, and their ratio to those inside `simulationStep`."""
    os.environ |= {"SUMO_HOME": str(sumo_tools.home())}
    if name == "sumo-rl (libsumo)":
        os.environ["LIBSUMO_AS_TRACI"] = "quiet"
    episode, stepping, totals, ratios = CONTESTANTS[name](source), [], [], []
    whole, part = (cpu_s, time.process_time) if cpu else (time.perf_counter, time.perf_counter)
    if name != SOCKET:
        api = sys.modules["traci" if "sumo-rl" in name else "libsumo"]
        step = api.simulationStep

        def timed_step():
            began = part()
            step()
            stepping.append(part() - began)

        api.simulationStep = timed_step
    for _ in range(1 if name == SOCKET else repeats):
        stepping.clear()
        began = whole()
        episode()
        totals.append(whole() - began)
        ratios.append(totals[-1] / sum(stepping) if stepping else np.nan)
    return statistics.median(totals), statistics.median(ratios)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sumocfg")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--cpu", action="store_true", help="count CPU time, for a machine that is not quiet")
    parser.add_argument("--only", choices=CONTESTANTS, help="print this one's figures alone")
    given = parser.parse_args()
    if given.only:
        print(*measure(given.only, given.sumocfg, given.repeats, given.cpu))
        return
    print(f"{'':32}episode s  over simulationStep")
    for name in CONTESTANTS:
        done = subprocess.run([sys.executable, *sys.argv, "--only", name], stdout=subprocess.PIPE, check=True)
        seconds, ratio = map(float, done.stdout.split()[-2:])
        print(f"{name:32}{seconds:9.2f}{ratio:21.2f}", flush=True)


if __name__ == "__main__":
    main()
