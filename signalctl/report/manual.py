"""The Highway Capacity Manual's delays beside the simulated ones."""

from collections.abc import Sequence
from importlib.util import find_spec

import numpy as np
import pandas as pd

from signalctl.design import hcm
from signalctl.episode.details.file import Details
from signalctl.report.drawing import Drawing
from signalctl.report.tables import level_of_service

AGREE_WITHIN_S, AGREE_WITHIN = 5, 0.2
LONGEST_PERIOD_S = 7200
STEADY_SHARE = 0.8
PLATOON_RATIOS = (0.33, 2)  # the manual's worst and best arrival types


def is_installed() -> bool:
    """The library is not built for every Python that we run on."""
    return find_spec("transportations_library") is not None


def applies(drawing: Drawing) -> bool:
    """The method is for a controller's own timing, under steady traffic."""
    scored_s, counted_s = drawing.end_s - drawing.from_s, sum(drawing.periods_s.values())
    return is_installed() and drawing.runs_own_timing and STEADY_SHARE * scored_s <= counted_s <= LONGEST_PERIOD_S


def beside(places: pd.DataFrame, runs: Sequence[Details], drawing: Drawing) -> pd.DataFrame:
    """`places` with the manual's figures, from the design's lanes and volumes and the greens that were shown."""
    if not applies(drawing):
        return places
    movements = places[places.level == "movement"]
    movements = movements.join(pd.concat(run.greens for run in runs).groupby("movement").mean(), "number", how="inner")
    # Only traffic from another signal comes in platoons.
    approach_of = runs[0].movements.approach
    platooned = movements.number.map(approach_of).isin(approach_of[runs[0].hops.second])
    ratio = movements.arrivals_on_green_percent / 100 * movements.cycle_s / movements.green_s
    movements["platoon_ratio"] = ratio.clip(*PLATOON_RATIOS).where(platooned).fillna(1)
    found: dict[int, tuple[float, ...]] = {}
    hours = sum(drawing.periods_s.values()) / 3600
    signals = {place.name: signal for signal in drawing.signals for place in signal.places}
    for name, own in movements[movements.place != ""].groupby("place"):
        place = drawing.layout.places[str(name)]
        volumes = drawing.hourly(place.junction.volumes)
        services = {
            row.name: hcm.Service(
                volumes.get(row.name, 0), row.green_s, row.arrow_s, row.greens, row.arrows, row.platoon_ratio
            )
            for row in own.itertuples()
        }
        estimates = hcm.estimates(drawing.design, signals[place.name], place, services, own.cycle_s.iloc[0], hours)
        found |= {
            row.Index: (*estimates[row.name], volumes[row.name]) for row in own.itertuples() if row.name in estimates
        }
    table = pd.DataFrame.from_dict(found, "index", float, ["delay_s", "load", "volume"]).reindex(places.index)
    table["lost_s"] = table.delay_s * table.volume
    for level, keys in {"approach": ["signal", "bound"], "junction": ["signal"]}.items():
        totals = table.groupby([places[key] for key in keys])[["lost_s", "volume"]].transform("sum")
        table["delay_s"] = table.delay_s.mask(
            places.level == level, totals.lost_s / totals.volume.where(totals.volume > 0)
        )
    allowed_s = np.maximum(AGREE_WITHIN_S, AGREE_WITHIN * table.delay_s)
    return places.assign(
        hcm_delay_s=table.delay_s,
        hcm_level_of_service=np.where(table.load > 1, "F", level_of_service(table.delay_s.to_numpy())),
        hcm_volume_to_capacity=table.load,
        hcm_disagrees=(places.control_delay_s - table.delay_s).abs() > allowed_s,
    )
