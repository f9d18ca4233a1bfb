"""A cluster node's side of a call, without Ray. benchmarks/batch_survival.py uses a real cluster."""

import json
import shutil

import signalctl
from signalctl.scenario.config import read_config
from signalctl.scenario.spec import load
from signalctl.study import jobs
from signalctl.workers import shipping
from signalctl.workers.process import Setup


def test_an_episode_runs_on_shipped_files_after_the_originals_are_gone(tmp_path, monkeypatch):
    project = tmp_path / "project"
    shutil.copytree(load("junction").sumocfg.parent, project / "net")
    (project / "mine.py").write_text("from signalctl.agents.max_pressure import MaxPressure as Mine")
    (project / "cfg").mkdir()
    (project / "cfg" / "a.sumocfg").write_text(
        f'<configuration><net-file value="{project}/net/junction.net.xml"/>'
        '<route-files value="../net/junction.rou.xml"/></configuration>'
    )
    monkeypatch.chdir(project)
    scenario = load("cfg/a.sumocfg", {"end_s": 60, "sumo_options.a": str(project / "net/junction.add.xml")})
    here = signalctl.run(scenario, "mine:Mine")

    shipment = shipping.Shipment.of([*read_config(scenario).inputs, project / "mine.py"])
    request = shipping.request(jobs.episode_files, jobs.Run(scenario, "mine:Mine", 1, "libsumo"), shipment.places())
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(project)
    worker = shipping.MirrorWorker(Setup(fresh=True), shipment)
    files, error = worker.call(request)
    worker.close()
    assert error is None
    assert json.loads(files["result.json"])["delay_s"] == here["delay_s"] > 0
