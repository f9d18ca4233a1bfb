"""The design behind a run: the user's own names, units and volumes."""

import json
from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from signalctl.design.defaults import Completed, completed
from signalctl.design.demand import PEDESTRIANS_PER_HOUR
from signalctl.design.layout import Place
from signalctl.design.model import Design
from signalctl.report.units import METRIC, US

TURNS = {"U": "U-turn", "L2": "hard left", "L": "left", "T": "through", "R": "right", "R2": "hard right"}


@lru_cache(maxsize=1)  # agents that are compared share their design
def _completed(keys: str) -> tuple[Design, Completed]:
    given = Design.model_validate_json(keys)
    return given, completed(given)


class Drawing:
    def __init__(self, facts: Mapping[str, Any]) -> None:
        given, (self.design, _, self.layout, self.signals) = _completed(json.dumps(facts["design"]))
        own = {signal.name: given.junctions[signal.name] for signal in self.signals}
        self.untimed = {name for name, junction in own.items() if not (junction.phases or junction.plans)}
        self.units = US if self.design.units == "us" else METRIC
        self.runs_own_timing = facts["control"] == "shipped"
        self.from_s, self.end_s, self._scale = facts["from_s"], facts["end_s"], facts["demand_scale"]
        self.usual_pedestrians = PEDESTRIANS_PER_HOUR * self._scale

    @cached_property
    def periods_s(self) -> dict[str, float]:
        """How much of each period was scored."""
        spans = self.design.simulated_s.items()
        overlaps_s = {period: min(end_s, self.end_s) - max(begin_s, self.from_s) for period, (begin_s, end_s) in spans}
        return {period: seconds for period, seconds in overlaps_s.items() if seconds > 0}

    def hourly(self, counts: Mapping[str, Mapping[str, float]], period: str | None = None) -> dict[str, float]:
        """A junction's volumes or pedestrians as they were run: in one period, or on average over all."""
        weights = {period: 1.0} if period else self.periods_s
        means: Counter[str] = Counter()
        for own, weight in weights.items():
            share = self._scale * weight / sum(weights.values())
            means.update({name: share * count for name, count in counts.get(own, {}).items()})
        return dict(means)

    def named(self, movements: pd.DataFrame) -> pd.DataFrame:
        """A run's movements under the design's names and with its bays, and with each one's `place` and `name`."""
        rows, spellings = {}, dict[str, str]()
        for rank, signal in enumerate(self.signals):
            legs = [(place.name, heading) for place in signal.places for heading in place.legs]
            for place in signal.places:
                for name, path in place.paths.items():
                    street = place.legs[name[:2]].approach.street
                    rows[path[0].edges[-1], path[-1].edges[0]] = (
                        *(rank, legs.index((place.name, name[:2])), signal.name, signal.name_of(place, name[:2])),
                        *(spellings.setdefault(street.casefold(), street), TURNS[name[2:]], self._bay_m(place, name)),
                        *(place.name, name),
                    )
        columns = ["rank", "leg", "signal", "bound", "street", "turn", "bay_m", "place", "name"]
        known = [row for row in movements.itertuples() if (row.source, row.target) in rows]
        own_names = pd.DataFrame([rows[row.source, row.target] for row in known], [row.Index for row in known], columns)
        rest = movements.drop(own_names.index).assign(place="", name="")
        return pd.concat(
            [movements.drop(columns=columns, errors="ignore").join(own_names, how="inner"), rest]
        ).sort_index()

    def _bay_m(self, place: Place, name: str) -> float:
        lanes = [lane for lane in place.legs[name[:2]].lanes if name[2:] in lane.turns]
        bays = [lane.bay for lane in lanes if lane.bay]
        return self.design.unit_m * sum(bays) / len(bays) if bays and len(bays) == len(lanes) else np.nan
