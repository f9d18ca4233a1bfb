"""Has the `atspm` package read a run's event log, and compares its measures with the report's.

python benchmarks/atspm_check.py SCENARIO --python PATH [--agent shipped] [--seed 1] [--end SECONDS]

PATH is the Python of an environment with `atspm==2.6.1` and `duckdb==1.5.6`.
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import pandas as pd

from signalctl.episode.details.file import FILE_NAME, Details
from signalctl.episode.details.layout import Layout
from signalctl.episode.events.numbering import numbered
from signalctl.episode.events.recorder import MIDNIGHT
from signalctl.episode.loop import Site
from signalctl.episode.run import run_episode
from signalctl.scenario.spec import load

# This release's split failures by lane come out empty, so those by approach are also run on one lane at a time.
ATSPM = """
import pandas as pd
from atspm import SignalDataProcessor

def run(config, prefix, **measures):
    SignalDataProcessor(
        raw_data="events.csv", detector_config=config, bin_size=5, verbose=0,
        output_dir="atspm", output_format="csv", output_to_separate_folders=False, output_file_prefix=prefix,
        aggregations=[{"name": name, "params": params} for name, params in measures.items()],
    ).run()

failures = dict(red_time=5, red_occupancy_threshold=0.8, green_occupancy_threshold=0.8, by_approach=True, by_cycle=True)
arrivals = dict(latency_offset_seconds=0)
run("detectors.csv", "", arrival_on_green=arrivals, split_failures=failures, terminations={}, actuations={}, ped={})
presence = pd.read_csv("detectors.csv").query("Function == 'Presence'")
for lane, config in presence.groupby(presence.groupby(["DeviceId", "Phase"]).cumcount()):
    config.to_csv("lane.csv", index=False)
    run("lane.csv", f"lane{lane}_", split_failures=failures)
"""
FEWEST_VEHICLES = 30


def theirs(out, from_s):
    """By device and phase."""

    def read(name):
        table = pd.read_csv(out / "atspm" / f"{name}.csv", parse_dates=["TimeStamp"], date_format="ISO8601")
        return table[table.TimeStamp >= MIDNIGHT + pd.Timedelta(seconds=from_s)]

    keys, arrivals, channels = ["DeviceId", "Phase"], read("arrival_on_green"), pd.read_csv(out / "detectors.csv")
    on_green = (arrivals.Percent_AOG * arrivals.Total_Actuations).groupby([arrivals[key] for key in keys]).sum()
    # Its table of arrivals leaves out every bin with none on green, so the total comes from its actuations.
    advance = channels[channels.Function == "Advance"].rename(columns={"Parameter": "Detector"})
    total = read("actuations").merge(advance).groupby(keys).Total.sum()
    lanes = pd.concat(read(path.stem) for path in (out / "atspm").glob("lane*"))
    failures, together = (100 * table.groupby(keys).Split_Failure.mean() for table in (lanes, read("split_failures")))
    print("terminations:", read("terminations").groupby("PerformanceMeasure").Total.sum().to_dict())
    print("walks and presses:", read("ped")[["PedServices", "PedActuation"]].sum().to_dict())
    on_green = 100 * on_green.reindex(total.index).fillna(0) / total
    return pd.DataFrame({"on_green": on_green, "failures": failures, "lanes_together": together}, dtype=float)


def ours(out, network):
    """The report's rows of the movements that one phase alone serves, by device and phase."""
    measures = Details.load(out / FILE_NAME).measures
    measures, paths = measures[measures.level == "movement"].set_index("number"), Layout(network).paths
    devices, rows = pd.read_csv(out / "phases.csv").DeviceId.unique(), {}
    for junction, (signal, device) in enumerate(zip(network.signals, devices, strict=True)):
        links = {number: {*phase.protects, *phase.permits} for number, phase in numbered(signal).items()}
        for number, own in links.items():
            alone = own.difference(*(other for n, other in links.items() if n != number))
            mine = measures.loc[paths.movement[(paths.junction == junction) & paths.link.isin(alone)].unique()]
            lanes = paths[(paths.junction == junction) & paths.movement.isin(mine.index[mine.volume_veh_h > 0])]
            if volume := mine.volume_veh_h.sum():
                # A shared lane is in several movements' rows, and counts once, with the busiest.
                by_lane = lanes.join(mine, "movement").sort_values("volume_veh_h").drop_duplicates("lane", keep="last")
                on_green = (mine.volume_veh_h * mine.arrivals_on_green_percent).sum() / volume
                rows[device, number] = volume, on_green, by_lane.split_failures_percent.mean()
    return pd.DataFrame(rows, ["volume_veh_h", "on_green", "failures"]).T.rename_axis(["DeviceId", "Phase"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario")
    parser.add_argument("--python", required=True)
    parser.add_argument("--agent", default="shipped")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--end", type=float)
    given = parser.parse_args()
    site = Site.of(load(given.scenario, {"end_s": given.end} if given.end else {}))
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch)
        result = run_episode(site.scenario, given.agent, given.seed, out, details=True, events=True)
        subprocess.run([given.python, "-c", ATSPM], cwd=out, check=True)
        report, atspm = ours(out, site.network), theirs(out, site.scored_from_s)
    report = report[report.volume_veh_h * (result["end_s"] - site.scored_from_s) / 3600 >= FEWEST_VEHICLES]
    for own, other in (("on_green", "on_green"), ("failures", "failures"), ("failures", "lanes_together")):
        both = pd.DataFrame({"report": report[own], "atspm": atspm[other].reindex(report.index)})
        apart = (both.report - both.atspm).abs()
        print(f"{other}, % over {apart.count()} of {len(both)} phases:", both.dropna().mean().round(1).to_dict())
        print(f"  points apart: mean {apart.mean():.1f}, most {apart.max():.1f} at {apart.idxmax()}")


if __name__ == "__main__":
    main()
