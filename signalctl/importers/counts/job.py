"""`signalctl import counts` with no network: from a sheet, and any edits of the user's, to a folder."""

from pathlib import Path

from signalctl.design.file import DESIGN, to_yaml
from signalctl.importers.counts.designs import CountSource, Street, design_from_counts
from signalctl.importers.counts.layout import LAYOUT, read_layout
from signalctl.importers.deliver import Imported, deliver
from signalctl.importers.fit import Simulate, plain_sumo
from signalctl.importers.folder import is_users

PREAMBLE = """\
# A count sheet gives no geometry or timing. Edit this file to match the street, and run it as it is.
#   lanes      left to right as the driver sees them, each with its turns and any bay's length: [L 60, T, TR]
#   left_turn  permitted, protected, protected-permitted or split; by default it follows from the volumes
#   volumes    vehicles an hour, in each of the sheet's bins
# Phases and plans that are not given here are worked out anew. design-in-full.yaml has them, to copy from.
"""


def import_counts(
    source: CountSource,
    out: Path,
    street: Street | None = None,
    layout_file: Path | None = None,
    warmup_s: int | None = None,
    seed: int | None = None,
    simulate: Simulate = plain_sumo,
    full_check: bool = False,
) -> Imported:
    layout_file = layout_file or next((out / name for name in (DESIGN, LAYOUT) if is_users(out / name)), None)
    layout = read_layout(layout_file) if layout_file else None
    design = design_from_counts(source, street or Street(), layout)
    if seed is None:
        seed = 1 if design.seed is None else design.seed
    design = design.model_copy(update={"seed": seed, "warmup": design.warmup if warmup_s is None else float(warmup_s)})
    text = (PREAMBLE + to_yaml(design)).encode()
    # An edited design that already holds these counts stays as the user typed it.
    if (
        layout
        and layout_file == out / DESIGN
        and layout == design.model_copy(update={"description": layout.description})
    ):
        design, text = layout, layout_file.read_bytes()
    notes = [f"The streets and timing are those of your {layout_file.name}."] if layout_file else []
    return deliver(
        design, out, str(layout_file or source.path), notes, text=text, simulate=simulate, full_check=full_check
    )
