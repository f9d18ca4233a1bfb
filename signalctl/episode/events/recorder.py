"""Watching a run, and writing its event log with the tables that explain it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

import pandas as pd

from signalctl.csv_file import write_csv
from signalctl.episode.details.layout import Layout
from signalctl.episode.details.lights import Lights
from signalctl.episode.details.tracker import Tracker
from signalctl.episode.events import codes, detectors, phases
from signalctl.episode.events.codes import Event
from signalctl.episode.events.numbering import Numbered, numbered
from signalctl.episode.folder import EVENT_FILES
from signalctl.episode.loop import ControlLoop
from signalctl.network.links import is_crossing
from signalctl.network.signal import Signal
from signalctl.shield.audit import read_log
from signalctl.simulator.launch import OURS

MIDNIGHT = pd.Timestamp("2024-01-01")  # simulation time 0; a Monday
_STARTS = (codes.PHASE_ON, codes.GREEN)


class EventRecorder:
    def __init__(self, loop: ControlLoop) -> None:
        self._loop, self._begin_s = loop, loop.time_s
        self._layout = Layout(loop.network)
        self._tracker = Tracker(self._layout, loop.simulator.api, loop.incidents.slowed_s)
        self._waiting_s: dict[str, list[float]] = defaultdict(list)
        """By crossing: the ticks at which someone waited for it."""

    def tick(self) -> None:
        loop = self._loop
        self._tracker.update(loop.time_s)
        for lane in loop.truth.crossings[loop.truth.buttons()]:
            self._waiting_s[loop.network.lanes[lane].id].append(loop.time_s)

    def save(self) -> None:
        """Into the loop's folder, once it has finished."""
        loop, layout = self._loop, self._layout
        logs, passages = read_log(loop.folder / f"{OURS}signals.xml"), pd.DataFrame(self._tracker.passages)
        names = (layout.movements.bound + " " + layout.movements.turn).to_numpy()
        tables, channel_rows, phase_rows = [], [], []
        for junction, (signal, device) in enumerate(zip(loop.network.signals, _devices(loop), strict=True)):
            own, paths = numbered(signal), layout.paths[layout.paths.junction == junction]
            lights = Lights(logs[signal.id], len(signal.links.movements), loop.time_s)
            events = list(self._phase_events(signal, lights, own))
            for number, channel in enumerate(
                detectors.channels(paths, passages[passages.path.isin(paths.index)], own), 1
            ):
                events += channel.events(number)
                channel_rows.append(
                    (device, channel.phase, number, channel.function, loop.network.lanes[channel.lane].id)
                )
            for number, phase in own.items():
                served = paths.movement[paths.link.isin(phase.protects + phase.permits)]
                phase_rows.append(
                    (
                        device,
                        signal.id,
                        number,
                        ", ".join([*dict.fromkeys(names[served]), *["walk"] * bool(phase.crossings)]),
                    )
                )
            tables.append(self._table(events).assign(DeviceId=device))
        log = pd.concat(tables).sort_values(["time_s", "DeviceId"], kind="stable")
        stamps = MIDNIGHT + pd.to_timedelta((10 * log.time_s).round().astype("int64") * 100, "ms")
        log = log.assign(TimeStamp=stamps.dt.strftime("%Y-%m-%d %H:%M:%S.%f").str[:-5])
        written = (
            log[["TimeStamp", "DeviceId", "EventId", "Parameter"]],
            pd.DataFrame(channel_rows, columns=["DeviceId", "Phase", "Parameter", "Function", "Lane"]),
            pd.DataFrame(phase_rows, columns=["DeviceId", "Signal", "Phase", "Movements"]),
        )
        for name, table in zip(EVENT_FILES, written, strict=True):
            write_csv(loop.folder / f"{OURS}{name}", table)

    def _phase_events(self, signal: Signal, lights: Lights, own: dict[int, Numbered]) -> Iterator[Event]:
        controller, cabinet = self._loop.cabinets.controllers.get(signal.id), signal.program.cabinet
        if controller and cabinet:
            yield from phases.as_timed(controller)
            yield from phases.plan_changes(cabinet, self._begin_s) if self._loop.control == "shipped" else ()
        for number, phase in own.items():
            if not controller:
                yield from phases.as_shown(signal, lights, number, phase)
            if phase.crossings:
                flashing_s = cabinet.timing.phases[number].ped_clearance if cabinet else None
                yield from phases.walks(signal, lights, number, phase, flashing_s)
                ways = (way for link in phase.crossings for way in signal.links.movements[link] if is_crossing(way))
                times_s = [time_s for way in ways for time_s in self._waiting_s[way.getToLane().getID()]]
                yield from phases.presses(lights, number, phase, times_s)

    def _table(self, events: list[Event]) -> pd.DataFrame:
        """A green that was on when the run began starts with it. Within one instant, what ends comes first."""
        table = pd.DataFrame(events, columns=["time_s", "EventId", "Parameter"], dtype=float)
        table = table.astype({"EventId": int, "Parameter": int})
        table = table.assign(time_s=table.time_s.clip(self._begin_s).round(1), starts=table.EventId.isin(_STARTS))
        return table[table.time_s < self._loop.time_s].sort_values(["time_s", "starts", "EventId", "Parameter"])


def _devices(loop: ControlLoop) -> list[int]:
    """ATSPM tools number their devices. An id that is a number is kept."""
    ids = [signal.id for signal in loop.network.signals]
    kept = {id: int(id) for id in ids if id.isdecimal() and len(id) < 10 and str(int(id)) == id}
    unused = (number for number in count(1) if number not in kept.values())
    return [kept[id] if id in kept else next(unused) for id in ids]
