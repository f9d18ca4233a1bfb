import json
import shutil

import pandas as pd
import pytest
from PIL import Image

from signalctl.agents import Agent
from signalctl.csv_file import write_csv
from signalctl.episode.run import run_episode
from signalctl.errors import InputError
from signalctl.replay.clip import record
from signalctl.replay.inputs import site_of
from signalctl.replay.runs import StoredRun, chosen, window_s
from signalctl.scenario.spec import load


class Dice(Agent):
    """Like a class from a notebook, it cannot be found again by its name."""

    def act(self, observation):
        return [self.rng.integers(2)]


def stored(source, agent, out, **keys):
    run_episode(load(source, keys), agent, 3, out)
    return StoredRun.read(out)


@pytest.mark.parametrize("agent", ["shipped", "actuated", Dice])
def test_a_clip_repeats_the_run_and_its_delay_runs_up_to_the_results(crossroads, tmp_path, agent):
    run = stored(crossroads(), agent, tmp_path / "run", warmup_s=30)
    clip = record(100, 300, run)
    assert clip.is_faithful
    assert [snapshot.time_s for snapshot in clip.snapshots] == list(range(101, 301))
    assert clip.delays_s[-1] == pytest.approx(run.result["delay_s"])
    shorter = stored(crossroads(), agent, tmp_path / "short", warmup_s=30, end_s=200)
    assert clip.delays_s[99] == pytest.approx(shorter.result["delay_s"], rel=0.05)


def test_traffic_that_differs_is_noticed(crossroads, tmp_path):
    run = stored(crossroads(), "shipped", tmp_path / "run")
    run.result["seed"] += 1
    assert not record(100, 120, run).is_faithful


@pytest.mark.parametrize("name", ["routes.xml", "city.sumocfg"])
def test_a_changed_scenario_is_refused_by_name(crossroads, tmp_path, name):
    run = stored(crossroads(), "shipped", tmp_path / "run", end_s=20)
    with (tmp_path / "city" / name).open("a") as file:
        file.write("<!-- edited -->")
    with pytest.raises(InputError, match=f"{name}: has changed since"):
        site_of(run)


def test_files_that_moved_with_the_results_are_found(crossroads, tmp_path):
    """As `retime` moves its plan out of unfinished/."""
    config, plan = crossroads(), tmp_path / "old" / "unfinished" / "plan.add.xml"
    plan.parent.mkdir(parents=True)
    plan.write_text("<additional/>")
    stored(config, "shipped", tmp_path / "old" / "run", end_s=20, **{"sumo_options.additional-files": str(plan)})
    plan.rename(tmp_path / "old" / plan.name)
    shutil.move(config.parent, tmp_path / "old")
    (tmp_path / "old").rename(tmp_path / "new")
    site = site_of(StoredRun.read(tmp_path / "new" / "run"))
    assert all(file.is_relative_to(tmp_path / "new") for file in site.config.inputs)


def study(folder, delays_s, **columns):
    rows = []
    for (scenario, agent), by_seed in delays_s.items():
        for seed, delay_s in enumerate(by_seed, 1):
            row = {"scenario": scenario, "agent": agent, "seed": seed, "delay_s": delay_s}
            rows.append(row | {"folder": f"{scenario}-{agent}-{seed}"})
            (own := folder / rows[-1]["folder"]).mkdir()
            (own / "tripinfo.xml").write_text("<tripinfos/>")
            (own / "result.json").write_text(
                json.dumps(row | {"settings": {}, "inputs": {}, "begin_s": 0, "end_s": 90})
            )
    pd.DataFrame(rows).assign(**columns).to_csv(folder / "runs.csv", index=False)
    return lambda *arguments: [(run.label, run.result["seed"]) for run in chosen([folder], *arguments)]


def test_a_study_shows_its_baseline_and_best_safe_agent_on_a_typical_seed(tmp_path):
    delays_s = {"wild": [1, 1, 1], "good": [5, 11, 20], "shipped": [30, 41, 50], "fair": [20, 20, 20]}
    shown = study(tmp_path, {("a", name): own for name, own in delays_s.items()}, violations=[1] + [0] * 11)
    assert shown() == [("shipped", 2), ("good", 2)]
    assert shown(["fair"], 3) == [("fair", 3)]
    with pytest.raises(InputError, match="no run of 'bad'; it has wild, good"):
        shown(["bad"])
    with pytest.raises(InputError, match="on seed 9"):
        shown([], 9)


def test_alternatives_are_shown_by_their_scenarios(tmp_path):
    shown = study(tmp_path, {("existing", "shipped"): [30], ("build", "shipped"): [20]})
    assert shown() == [("existing", 1), ("build", 1)]
    runs = chosen([tmp_path])
    assert window_s(runs, None, None) == (0, 90)
    with pytest.raises(InputError, match="0 to 90 s"):
        window_s(runs, 100, None)


def test_a_name_that_starts_like_a_formula_is_shown_as_it_was_typed(tmp_path):
    shown = study(tmp_path, {("now", "shipped"): [30], ("+20 %", "shipped"): [40]})
    write_csv(tmp_path / "runs.csv", pd.read_csv(tmp_path / "runs.csv"))
    assert shown(["+20 %"]) == [("+20 %", 1)]


def test_the_command_leaves_one_small_gif(command, crossroads, tmp_path):
    stored(crossroads(), "shipped", tmp_path / "a", end_s=60)
    stored(crossroads(), Dice, tmp_path / "b", end_s=60)
    done = command("replay", "a", "b", "--begin", 40, "--out", "film")
    assert (done.returncode, done.stderr) == (0, "")
    with Image.open(tmp_path / "film" / "replay.gif") as film:
        assert (film.size, film.n_frames) == ((1280, 720), 20)
    assert (tmp_path / "film" / "replay.gif").stat().st_size < 200_000
    done = command("replay", "city")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "city: has no result.json" in done.stderr
