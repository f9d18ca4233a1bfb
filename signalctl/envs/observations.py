"""Any `observation` option as arrays with a row per signal, and those rows as each environment hands them out."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from signalctl.agents.views import HIGHEST, LaneView, PhaseView
from signalctl.network.model import Network
from signalctl.scenario.spec import Scenario
from signalctl.sensing.observation import Observation
from signalctl.sensing.sensors import Sensors
from signalctl.shield.shield import Shield

Observe = Callable[[Observation, Network, int], ArrayLike | Mapping[str, ArrayLike]]
Shapes = dict[str, tuple[int, ...]]
"""Of one signal's observation, by part."""
Batch = dict[str, np.ndarray]
"""By part: a row per signal, padded with zeros."""
WHOLE = ""
"""The only part of an observation that is no dictionary."""


class Observer:
    def __init__(self, kind: str | Observe, network: Network, scenario: Scenario) -> None:
        self._kind, self._network = kind, network
        self.shapes: list[Shapes]
        if callable(kind):
            # It is first shown the empty network, to learn each signal's shapes.
            shield = Shield(network, scenario.rules.phase_order == "fixed")
            blank = Observation(network, Sensors(network, shield.signals), shield)
            self.shapes = [{key: part.shape for key, part in own.items()} for own in self._of_users(kind, blank)]
            self.bounds = float(np.finfo(np.float32).min), float(np.finfo(np.float32).max)
        else:
            self._views = {
                name: view(network) for name, view in _VIEWS.items() if kind in (name, _MATRIX[name], "dict")
            }
            self.shapes = [self._built_in_shapes(int(span["phases"]), int(span["lanes"])) for span in network.spans]
            self.bounds = 0.0, HIGHEST
        self._largest = largest(self.shapes)

    def __call__(self, observation: Observation) -> Batch:
        signals = len(self.shapes)
        if callable(self._kind):
            batch = zeros(signals, self._largest)
            for number, own in enumerate(self._of_users(self._kind, observation)):
                for key, shape in self.shapes[number].items():
                    batch[key][number][corner(shape)] = own[key].reshape(shape)
            return batch
        rows = {name: view(observation, view.sizes.max()) for name, view in self._views.items()}
        if self._kind != "dict":
            return {WHOLE: rows.popitem()[1].reshape(signals, *self._largest[WHOLE])}
        batch = zeros(signals, self._largest) | {
            name: rows[name].reshape(signals, *self._largest[name]) for name in rows
        }
        has_phase, has_lane = (np.arange(self._largest[name][0]) < observation.spans[name][:, None] for name in _VIEWS)
        batch["action_mask"][has_phase] = observation.allowed
        served = observation.service["protected"] + observation.service["permissive"]
        batch["service"][has_phase[:, :, None] & has_lane[:, None, :]] = served
        return batch

    def _built_in_shapes(self, phases: int, lanes: int) -> Shapes:
        tables: Shapes = {"phases": (phases, len(PhaseView.inputs)), "lanes": (lanes, len(LaneView.inputs))}
        if self._kind == "dict":
            return tables | {"service": (phases, lanes), "action_mask": (phases,)}
        [name] = self._views
        return {WHOLE: (int(np.prod(tables[name])),) if self._kind == name else tables[name]}

    def _of_users(self, observe: Observe, observation: Observation) -> Iterable[Batch]:
        for number in range(len(self._network.signals)):
            seen = observe(observation, self._network, number)
            parts = seen if isinstance(seen, Mapping) else {WHOLE: seen}
            yield {key: np.array(part, np.float32, ndmin=1) for key, part in parts.items()}


_VIEWS: dict[str, type[PhaseView | LaneView]] = {"phases": PhaseView, "lanes": LaneView}
_MATRIX = {"phases": "phase-matrix", "lanes": "lane-matrix"}


def largest(shapes: list[Shapes]) -> Shapes:
    """The shapes that hold any of these."""
    return {key: tuple(map(max, zip(*(own[key] for own in shapes), strict=True))) for key in shapes[0]}


def corner(shape: tuple[int, ...]) -> tuple[slice, ...]:
    """Where an array of that shape lies in a padded one."""
    return tuple(map(slice, shape))


def zeros(signals: int, shapes: Shapes) -> Batch:
    return {key: np.zeros((signals, *shape), np.float32) for key, shape in shapes.items()}


def padded(batch: Batch, shapes: Shapes) -> Batch:
    """A copy in those shapes, which are no smaller than its own."""
    copy = zeros(len(next(iter(batch.values()))), shapes)
    for key, part in batch.items():
        copy[key][corner(part.shape)] = part
    return copy


def one(batch: Batch, signal: int, shapes: Shapes) -> Any:
    """A copy of one signal's observation."""
    return plain({key: batch[key][signal][corner(shape)].copy() for key, shape in shapes.items()})


def plain(parts: Mapping[str, Any]) -> Any:
    """As users see it: a dictionary only if the observation is one."""
    return parts.get(WHOLE, parts)
