import pytest

from signalctl.driving.classical import GHR, IDM
from signalctl.driving.store import save_model
from signalctl.episode.loop import ControlLoop, Site
from signalctl.episode.run import check, run_episode
from signalctl.errors import InputError
from signalctl.scenario.spec import load
from signalctl.study.study_file import read_study


@pytest.fixture
def models(tmp_path, reckless, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, model in (("av", reckless), ("human", IDM(time_gap_s=1.25)), ("ghr", GHR())):
        save_model(model, tmp_path / name)
    return tmp_path


def junction(**fleet):
    return load("junction", {"end_s": 240, "fleet": fleet})


def test_sumo_keeps_even_a_reckless_policy_safe(models):
    result = run_episode(junction(driver="human", av_policy="av", av_share=0.5), "shipped", 1, models / "run")
    assert result["collisions"] == result["red_light_runs"] == 0
    assert 0.3 < result["av_vehicles"] / result["vehicles"] < 0.7 and result["av_policy_time_share"] > 0.2
    assert sum(name.endswith("model.json") for name in result["inputs"]) == 2


def test_an_empty_fleet_changes_nothing_and_avs_do(models):
    plain = run_episode(load("junction", {"end_s": 240}), "shipped", 1, models / "plain")
    empty, full = (
        run_episode(junction(av_policy="av", av_share=share), "shipped", 1, models / "run") for share in (0, 1)
    )
    assert plain["delay_s"] == empty["delay_s"] != full["delay_s"]
    assert plain["red_light_runs"] is None


def test_cars_get_the_driver_and_keep_their_bodies(models):
    with ControlLoop(Site.of(junction(driver="human")), 1, control="shipped") as loop:
        api = loop.simulator.api
        api.vehicletype.setLength("DEFAULT_VEHTYPE", 4.2)
        for _ in range(60):
            loop.step()
        cars = [name for name in api.vehicle.getIDList() if api.vehicle.getVehicleClass(name) == "passenger"]
        assert {(api.vehicle.getTau(car), api.vehicle.getLength(car)) for car in cars} == {(1.25, 4.2)}


@pytest.mark.parametrize(("letter", "counted"), [("r", True), ("G", False)])
def test_red_light_runs_are_counted(models, letter, counted):
    with ControlLoop(Site.of(junction(av_share=0)), 1, control="shipped") as loop:
        api = loop.simulator.api
        signal = api.trafficlight.getIDList()[0]
        api.trafficlight.setRedYellowGreenState(signal, letter * len(api.trafficlight.getRedYellowGreenState(signal)))
        crossed = set()
        for _ in range(90):
            loop.step()
            for name in api.vehicle.getIDList():
                api.vehicle.setSpeedMode(name, 0b100111)  # heed neither signals nor right of way
                api.vehicle.setSpeed(name, 10)
                if not api.vehicle.getNextTLS(name):
                    crossed.add(name)
        assert len(crossed) > 5
        assert loop.fleet.figures()["red_light_runs"] == len(crossed) * counted


def test_paths_start_at_the_file_that_names_them(models, monkeypatch):
    (models / "study.yaml").write_text(
        "scenarios: junction\nagents: shipped\nset: {fleet: {av_policy: av}}\nsweep: {fleet.av_share: [0, 0.5]}"
    )
    (models / "own.yaml").write_text("sumocfg: any.sumocfg\nfleet: {driver: human}")
    monkeypatch.chdir(models / "ghr")
    assert [case.scenario.fleet.av_policy for case in read_study(models / "study.yaml").cases] == [models / "av"] * 2
    assert load(models / "own.yaml").fleet.driver == models / "human"


@pytest.mark.parametrize(
    ("fleet", "cause"),
    [
        ({"av_share": 0.2}, "needs av_policy"),
        ({"av_policy": "av", "av_share": 20}, "av_share"),
        ({"av_policy": "human"}, "driving train"),
        ({"driver": "ghr"}, "--model idm"),
        ({"driver": "missing"}, "missing: not a folder"),
    ],
)
def test_bad_fleets_are_refused_before_sumo_starts(models, fleet, cause):
    with pytest.raises(InputError, match=cause):
        check(junction(**fleet), ["shipped"])
