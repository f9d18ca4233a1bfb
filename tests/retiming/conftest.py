import pytest
import yaml

from signalctl.design.defaults import completed
from signalctl.episode.loop import Site
from signalctl.scenario.cached import load_design
from signalctl.scenario.spec import load


@pytest.fixture
def designed(tmp_path):
    """Gives the site and the completed design of these junctions."""

    def build(junctions, **keys):
        path = tmp_path / "design.yaml"
        path.write_text(yaml.safe_dump({"units": "metric", "junctions": junctions, **keys}, sort_keys=False))
        return Site.of(load(path)), completed(load_design(path))

    return build
