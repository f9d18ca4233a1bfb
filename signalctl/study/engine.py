"""Running a study: check it, reuse what is stored, run the rest on workers, and write the tables."""

import json
import logging
import operator
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, product
from pathlib import Path
from typing import Any

from signalctl.episode.details.file import FILE_NAME as DETAILS
from signalctl.episode.details.file import is_recorded
from signalctl.episode.metrics import FIGURES
from signalctl.errors import InputError, SignalctlError
from signalctl.files import atomic
from signalctl.identity import code_digest, digest
from signalctl.output import Kind, Output
from signalctl.study import jobs
from signalctl.study.alternatives import against_the_first
from signalctl.study.attempts import attempts
from signalctl.study.drawn import foreseen, recorded_runs
from signalctl.study.plan import Case, Study
from signalctl.study.results import Results, analyse
from signalctl.study.store import TABLES, Store, run_folder
from signalctl.workers.pool import Outcome, Workers
from signalctl.workers.process import WorkerLost


class Progress:
    """Hears how a study goes. This one stays silent."""

    def waiting(self, out: Path) -> None:
        """Another study is using the folder."""

    def training(self, total: int, reused: int, workers: int) -> None:
        """An experiment's policies come before its runs, and each is reported as `ended` too."""

    def started(self, total: int, reused: int, workers: int) -> None: ...

    def ended(self, label: str, error: str | None) -> None: ...

    def repeating(self, count: int) -> None:
        """Some runs are made again, to record what the report draws."""


@dataclass(slots=True)
class _Slot:
    """One run of the study, and what is known of it so far."""

    case: Case
    agent: str
    seed: int
    inputs: tuple[jobs.Inputs, jobs.Inputs]
    identity: str
    folder: str = ""
    figures: tuple[Any, ...] | None = None
    notes: str = ""
    error: str | None = None
    bad_input: bool = False
    has_signals: bool = False
    details: bool = False
    """Whether it has been, or is about to be, run in detail."""

    def record(self, result: dict[str, Any]) -> None:
        self.figures = tuple(result[name] for name in FIGURES)
        self.notes = "; ".join(result["notes"])
        self.has_signals = result["signals"] > 0

    def row(self) -> dict[str, Any]:
        return {
            **self.case.columns,
            "agent": self.agent,
            "seed": self.seed,
            "status": "ok" if self.figures else "failed",
            **dict(zip(FIGURES, self.figures or [None] * len(FIGURES), strict=True)),
            "sensing": self.case.scenario.sensing,
            "notes": self.notes,
            "folder": self.folder if self.figures else None,
            "error": self.error,
        }


def run_study(
    study: Study,
    out: Path,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    report: Callable[[Results, Path], object] = lambda results, into: None,
    meanwhile: Callable[[], None] = lambda: None,
) -> Results:
    """A failed run is listed in the results. Bad input, a full disk and interruptions are raised.

    The tables, and the files that `report` writes, replace those of an earlier study once all are written.
    `meanwhile` is called once, if there are runs to make, while the workers are busy.
    """
    output = Output(out, Kind.STUDY)
    output.check(TABLES)
    runs = all_runs(study, output, workers, cluster, progress or Progress(), meanwhile)
    with runs as results, output.replacing() as draft:
        results.write(draft)
        report(results, draft)
    return results


@contextmanager
def all_runs(
    study: Study,
    output: Output,
    workers: int | None,
    cluster: str | None,
    progress: Progress,
    meanwhile: Callable[[], None] = lambda: None,
) -> Iterator[Results]:
    """Store each run that is missing, and hold the folder while the caller writes up the results."""
    store, out = Store(output), output.root
    new_workers = partial(Workers, workers, fresh=True, preload=jobs.preload_recorder, timeout_s=study.timeout_s)
    with ExitStack() as stack:
        pool = stack.enter_context(Workers(fresh=True, preload=jobs.preload) if cluster else new_workers())
        slots = _checked_slots(study, pool)
        if cluster:
            pool.close()
            files = {file for slot in slots for inputs in slot.inputs for file in inputs.files}
            pool = stack.enter_context(new_workers(cluster, files=files))
        stack.enter_context(output.locked(on_wait=partial(progress.waiting, out)))
        users = {slot.inputs[1].digest for slot in slots if not slot.inputs[1].complete}
        whole = digest([(slot.identity, slot.agent, slot.seed) for slot in slots])
        attempt = stack.enter_context(attempts(out, whole, users, study.reuse))
        for slot in slots:
            identity = digest(slot.identity, attempt.get(slot.inputs[1].digest))
            slot.folder = run_folder(slot.case.scenario.name, slot.agent, slot.seed, identity)
            if result := store.result(slot.folder):
                slot.record(result)
        missing = [slot for slot in slots if not slot.figures]
        sure = foreseen(study) if study.drawn else set()
        for slot in missing:
            slot.details = (slot.case.label, slot.seed) in sure
        progress.started(len(slots), len(slots) - len(missing), pool.count)
        for outcome in pool.outcomes(jobs.episode_files, _runs(study, missing)):
            slot = missing[outcome.index]
            _settle(slot, outcome, store)
            progress.ended(f"{slot.case.label} {slot.agent} seed {slot.seed}", slot.error)
            if outcome.index == 0:
                meanwhile()
        if all(slot.bad_input for slot in slots):  # SUMO finds some faults, such as a bad route, only as it runs.
            raise InputError(slots[0].error)
        results = analyse((slot.row() for slot in slots), list(study.cases[0].columns), out, len(slots) - len(missing))
        results = against_the_first(results) if study.alternatives else results
        if study.drawn:
            drawn = [slots[row] for runs in recorded_runs(results.side_by_side).values() for row in runs.index]
            _add_details(study, drawn, pool, out, progress)
        pool.close()
        yield results


def checked_inputs(study: Study, pool: Workers) -> tuple[list[jobs.Inputs], dict[int, jobs.Inputs]]:
    """Of each case, and of each agent by its `id`, since it may have no hash, once all are found fit to run."""
    sys.path.extend(folder for folder in study.import_path if folder not in sys.path)
    contenders = [list(study.agents_of(case).values()) for case in study.cases]
    agents = {id(agent): agent for agent in chain(*contenders)}
    # As one map, so that workers start side by side. A case's check also finds a bad agent, and says more about it.
    calls = [partial(jobs.checked_case, *pair) for pair in zip(contenders, study.cases, strict=True)]
    calls += [partial(jobs.agent_inputs, agent) for agent in agents.values()]
    ended = {}
    try:
        for outcome in pool.outcomes(operator.call, calls):
            if outcome.error and outcome.index < len(study.cases):
                raise outcome.error
            ended[outcome.index] = outcome
        for error in (outcome.error for outcome in ended.values() if outcome.error):
            raise error
    except WorkerLost as error:
        raise SignalctlError(f"loading the scenarios and agents failed: {error}") from None
    inputs = [ended[index].value for index in range(len(calls))]
    return inputs[: len(study.cases)], dict(zip(agents, inputs[len(study.cases) :], strict=True))


def _checked_slots(study: Study, pool: Workers) -> list[_Slot]:
    case_inputs, agent_inputs = checked_inputs(study, pool)
    code = code_digest()
    slots = []
    for case, of_case in zip(study.cases, case_inputs, strict=True):
        for (label, agent), seed in product(study.agents_of(case).items(), study.seeds):
            identity = digest(code, of_case.digest, agent_inputs[id(agent)].digest, study.backend)
            slots.append(_Slot(case, label, seed, (of_case, agent_inputs[id(agent)]), identity))
    return slots


def _runs(study: Study, slots: list[_Slot]) -> Iterator[jobs.Run]:
    for slot in slots:
        files = tuple(file for inputs in slot.inputs for file in inputs.files)
        agent = study.agents_of(slot.case)[slot.agent]
        yield jobs.Run(slot.case.scenario, agent, slot.seed, study.backend, files, slot.details)


def _add_details(study: Study, drawn: list[_Slot], pool: Workers, out: Path, progress: Progress) -> None:
    """For runs that an earlier study stored without them. One that fails now keeps its figures and is not drawn."""
    missing = [slot for slot in drawn if slot.has_signals and not (slot.details or is_recorded(out / slot.folder))]
    if missing:
        progress.repeating(len(missing))
    for outcome in pool.outcomes(jobs.episode_files, (replace(run, details=True) for run in _runs(study, missing))):
        slot = missing[outcome.index]
        if outcome.error:
            logging.getLogger(__name__).warning("%s %s is not drawn: %s", slot.case.label, slot.agent, outcome.error)
        elif DETAILS in outcome.value:
            with atomic(out / slot.folder / DETAILS) as scratch:
                scratch.write_bytes(outcome.value[DETAILS])


def _settle(slot: _Slot, outcome: Outcome, store: Store) -> None:
    for inputs in slot.inputs:
        if file := inputs.changed_file():
            raise SignalctlError(f"{file} changed while the study ran; start it again")
    if isinstance(outcome.error, OSError):  # A full disk would fail every other run too.
        raise outcome.error
    if outcome.error:
        slot.error = str(outcome.error) + (f", after {outcome.attempts} attempts" if outcome.attempts > 1 else "")
        slot.bad_input = isinstance(outcome.error, InputError)
    else:
        store.publish(slot.folder, outcome.value)
        slot.record(json.loads(outcome.value["result.json"]))
