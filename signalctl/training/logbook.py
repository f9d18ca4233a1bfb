"""A training run's history: as TensorBoard logs while it runs, and as a table and a plot."""

import csv
from importlib.util import find_spec
from pathlib import Path

from signalctl.files import atomic

Row = dict[str, float]


class TensorBoard:
    """Does nothing where TensorBoard is not installed, since evolution needs no other part of the `train` extra."""

    def __init__(self, folder: Path) -> None:
        self._writer = None
        if find_spec("tensorboard"):
            from tensorboard.summary import Writer

            self._writer = Writer(str(folder))

    def add(self, row: Row) -> None:
        if self._writer:
            for name in row.keys() - {"steps"}:
                self._writer.add_scalar(name, float(row[name]), int(row["steps"]))
            self._writer.flush()

    def close(self) -> None:
        if self._writer:
            self._writer.close()


def write_curve(history: list[Row], cost_name: str, title: str, out: Path) -> None:
    from matplotlib.figure import Figure

    with atomic(out / "learning-curve.csv") as scratch, scratch.open("w", newline="") as stream:
        table = csv.DictWriter(stream, list(dict.fromkeys(name for row in history for name in row)))
        table.writeheader()
        table.writerows(history)

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    for name, style in (("training", {"color": "0.7"}), ("validation", {"marker": "o"})):
        if points := [(row["steps"], row[name]) for row in history if name in row]:
            axes.plot(*zip(*points, strict=True), label=name, **style)  # type: ignore[arg-type]
    kept = min((row for row in history if "validation" in row), key=lambda row: row["validation"])
    axes.plot(kept["steps"], kept["validation"], "*", markersize=14, label="kept")
    axes.set(xlabel="simulated seconds of training", ylabel=cost_name)
    axes.set_title(title, parse_math=False)
    axes.legend()
    with atomic(out / "learning-curve.png") as scratch:
        figure.savefig(scratch, dpi=130)
