"""`signalctl import`: from a count sheet or a map to a scenario."""

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from signalctl.errors import InputError

if TYPE_CHECKING:
    from signalctl.importers.scenarios import CountSource, Imported

app = typer.Typer(help="Make a scenario from a count sheet or a map.", no_args_is_help=True, rich_markup_mode=None)

Out = Annotated[Path, typer.Option(metavar="DIR", help="Folder for scenario.yaml and its SUMO files.")]
Junctions = Annotated[
    list[str] | None,
    typer.Option("--junction", metavar="ID", help="The sheet's junction. On a network ID=NETWORK_ID, once for each."),
]
Date = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Default: the day of the peak hour.")]
Start = Annotated[str | None, typer.Option("--from", metavar="HH:MM", help="Default: the peak hour.")]
End = Annotated[str | None, typer.Option("--to", metavar="HH:MM", help="Default: an hour after --from.")]
FillGaps = Annotated[bool, typer.Option("--fill-gaps", help="Interpolate missing counts, for up to an hour.")]
Blanks = Annotated[
    Literal["zero"] | None, typer.Option(case_sensitive=False, help="Read a blank count as zero, and not as a gap.")
]
DayFirst = Annotated[bool | None, typer.Option("--day-first/--month-first", help="How the sheet writes 03/04/2025.")]
North = Annotated[
    float, typer.Option(metavar="DEGREES", min=-360, max=360, help="Bearing of the sheet's northbound on the network.")
]
Warmup = Annotated[
    int | None,
    typer.Option(metavar="SECONDS", min=0, max=7200, help="Unscored traffic first. Default: 120, or 300 on a network."),
]
Seed = Annotated[int, typer.Option(min=0, max=2**31 - 1, help="Draws the routes and departure times.")]


@app.command()
def counts(
    file: Annotated[Path, typer.Argument(help="Turning-movement counts, as CSV, xlsx or xls.")],
    out: Out = Path("imported"),
    junction: Junctions = None,
    date: Date = None,
    start: Start = None,
    end: End = None,
    layout: Annotated[Path | None, typer.Option(metavar="FILE", help="An edited junction.yaml to build from.")] = None,
    net: Annotated[Path | None, typer.Option(metavar="FILE", help="A SUMO network to fit the demand to.")] = None,
    north: North = 0,
    fill_gaps: FillGaps = False,
    blanks: Blanks = None,
    day_first: DayFirst = None,
    warmup: Warmup = None,
    seed: Seed = 1,
) -> None:
    """Build a junction and its Webster plan from turning counts, or fit a network's demand to them."""
    from signalctl.importers import scenarios
    from signalctl.importers.counts.window import When

    if net and layout:
        raise InputError("--layout describes a junction of its own, so it cannot go with --net")
    source = scenarios.CountSource(
        file, junction or (), When(date, start, end, fill_gaps, bool(blanks)), day_first, north
    )
    if net:
        _show(scenarios.import_onto_network(source, net, out, warmup, seed), out)
    else:
        _show(scenarios.import_junction(source, out, layout, warmup, seed), out)


@app.command()
def osm(
    file: Annotated[Path, typer.Argument(help="An OpenStreetMap extract: .osm, .osm.xml or either gzipped.")],
    out: Out = Path("imported"),
    vehicles_per_hour: Annotated[
        int | None, typer.Option(min=1, max=200_000, help="Random trips. Default: a moderate load for this map.")
    ] = None,
    minutes: Annotated[int | None, typer.Option(min=1, max=1440, help="Of random trips. Default: 60.")] = None,
    left_hand: Annotated[bool, typer.Option("--left-hand", help="Traffic keeps to the left.")] = False,
    counts: Annotated[Path | None, typer.Option(metavar="FILE", help="Turning counts to fit the demand to.")] = None,
    junction: Junctions = None,
    date: Date = None,
    start: Start = None,
    end: End = None,
    north: North = 0,
    fill_gaps: FillGaps = False,
    blanks: Blanks = None,
    day_first: DayFirst = None,
    warmup: Warmup = None,
    seed: Seed = 1,
) -> None:
    """Build a network with signals from a map. Demand comes from counts, or else is random trips."""
    from signalctl.importers import scenarios
    from signalctl.importers.counts.window import When

    if counts and (vehicles_per_hour or minutes):
        raise InputError("--vehicles-per-hour and --minutes set random trips, so they cannot go with --counts")
    if not counts and (junction or date or start or end):
        raise InputError("--junction, --date, --from and --to choose from a count sheet; give it with --counts")
    demand: CountSource | scenarios.RandomTrips = scenarios.RandomTrips(vehicles_per_hour, (minutes or 60) * 60)
    if counts:
        demand = scenarios.CountSource(
            counts, junction or (), When(date, start, end, fill_gaps, bool(blanks)), day_first, north
        )
    _show(scenarios.import_osm(file, out, demand, left_hand, warmup, seed), out)


def _show(result: "Imported", out: Path) -> None:
    if result.signals:
        print(f"Junctions with signals: {len(result.signals)}")
        for name, streets in result.signals.items():
            print(f"  {name}  {streets}")
    if result.layout:
        print(f"Lanes, left to right (edit {out / 'junction.yaml'} and import again):")
        for name, approach in result.layout.approaches.items():
            left_turn = f", {approach.left_turn} left turn" if approach.lanes_for("L") else ""
            print(f"  {name}  {' '.join(approach.lanes):<16}{approach.speed_kmh:g} km/h{left_turn}")
    if plan := result.plan:
        print(f"Webster plan: cycle {plan.cycle_s} s, critical volume-to-capacity ratio {plan.volume_to_capacity:.2f}")
        for phase in plan.phases:
            timing = f"green {phase.green_s:>3} s, yellow {phase.yellow_s} s, all-red {phase.red_clearance_s} s"
            print(f"  {timing}  {' '.join(phase.letters)}")
    if result.fit:
        width = max(len("junction"), *(len(each.junction) for each in result.fit.movements))
        print(f"{'junction':<{width}}  movement  counted  simulated   GEH")
        for each in result.fit.movements:
            print(f"{each.junction:<{width}}  {each.movement:<8}{each.counted:>9}{each.simulated:>11}{each.geh:>6.1f}")
    if result.unused_columns:
        print(f"Columns not used: {', '.join(result.unused_columns)}")
    print(*result.description, sep="\n")
    print(f"Next: signalctl compare {shlex.quote(str(out / 'scenario.yaml'))}")
