"""`signalctl import`: from a count sheet, a Synchro file, a CityFlow data set or a map to a scenario."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from signalctl.cli.import_output import show
from signalctl.errors import InputError

app = typer.Typer(
    help="Make a scenario from a count sheet, a Synchro file, a CityFlow data set or a map.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Out = Annotated[Path, typer.Option(metavar="DIR", help="Folder for scenario.yaml and its SUMO files.")]
Junctions = Annotated[
    list[str] | None,
    typer.Option("--junction", metavar="ID", help="Once for each, in order. On a network: ID=NETWORK_ID."),
]
Date = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD", help="Default: the day of the peak hour.")]
Start = Annotated[str | None, typer.Option("--from", metavar="HH:MM", help="Default: the peak hour.")]
End = Annotated[str | None, typer.Option("--to", metavar="HH:MM", help="Default: an hour after --from.")]
FillGaps = Annotated[bool, typer.Option("--fill-gaps", help="Interpolate missing counts, for up to an hour.")]
Blanks = Annotated[
    Literal["zero"] | None, typer.Option(case_sensitive=False, help="Read a blank count as zero, and not as a gap.")
]
DayFirst = Annotated[bool | None, typer.Option("--day-first/--month-first", help="How the sheet writes 03/04/2025.")]
LeftHand = Annotated[bool, typer.Option("--left-hand", help="Traffic keeps to the left.")]
FullCheck = Annotated[
    bool, typer.Option("--full-check", help="Measure the fit with the signals, however long it takes.")
]
North = Annotated[
    float, typer.Option(metavar="DEGREES", min=-360, max=360, help="Bearing of the sheet's northbound on the network.")
]
Warmup = Annotated[
    int | None,
    typer.Option(metavar="SECONDS", min=0, max=7200, help="Unscored traffic first. Default: 300 or more."),
]
Seed = Annotated[
    int | None, typer.Option(min=0, max=2**31 - 1, help="Draws the routes and departure times. Default: 1.")
]


@app.command()
def counts(
    file: Annotated[Path, typer.Argument(help="Turning-movement counts, as CSV, xlsx or xls.")],
    out: Out = Path("imported"),
    junction: Junctions = None,
    date: Date = None,
    start: Start = None,
    end: End = None,
    fill_gaps: FillGaps = False,
    blanks: Blanks = None,
    day_first: DayFirst = None,
    left_hand: LeftHand = False,
    units: Annotated[Literal["metric", "us"], typer.Option(help="Of the design, and of --spacing.")] = "metric",
    spacing: Annotated[
        str | None, typer.Option(metavar="A,B,...", help="Between a corridor's junctions. Default: 400 m or 1300 ft.")
    ] = None,
    towards: Annotated[
        Literal["north", "east", "south", "west"] | None,
        typer.Option(help="From a corridor's first junction to its last. Default: as the counts fit best."),
    ] = None,
    layout: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A design.yaml or junction.yaml with the streets to use.")
    ] = None,
    net: Annotated[Path | None, typer.Option(metavar="FILE", help="A SUMO network to fit the demand to.")] = None,
    north: North = 0,
    warmup: Warmup = None,
    seed: Seed = None,
    full_check: FullCheck = False,
) -> None:
    """Build a junction or a coordinated corridor from turning counts, or fit a network's demand to them."""
    from signalctl.cli.import_fit import run_shipped
    from signalctl.importers.counts.designs import CountSource, Street
    from signalctl.importers.counts.job import import_counts
    from signalctl.importers.counts.window import When
    from signalctl.importers.networks import import_onto_network

    if sum(map(bool, (net, layout, spacing or towards))) > 1:
        raise InputError("--net, --layout and --spacing or --towards each describe the streets; give only one")
    source = CountSource(file, junction or (), When(date, start, end, fill_gaps, bool(blanks)), day_first, left_hand)
    if net:
        show(import_onto_network(source, net, out, warmup, 1 if seed is None else seed, north), out)
    else:
        street = Street(units, _distances(spacing), towards and f"{towards[0].upper()}B")
        show(import_counts(source, out, street, layout, warmup, seed, run_shipped, full_check), out)


def _distances(text: str | None) -> list[float]:
    words = text.replace(",", " ").split() if text else []
    if not all(word.replace(".", "", 1).isdecimal() and 30 <= float(word) <= 100_000 for word in words):
        raise InputError(f"--spacing: '{text}' is not a list of distances from 30 to 100000, such as 300,450")
    return list(map(float, words))


@app.command()
def utdf(
    file: Annotated[Path, typer.Argument(help="Synchro's combined UTDF export, as CSV, xlsx or xls.")],
    out: Out = Path("imported"),
    junction: Annotated[
        list[str] | None, typer.Option("--junction", metavar="ID", help="An INTID, once for each. Default: all.")
    ] = None,
    full_check: FullCheck = False,
) -> None:
    """Build a design with the streets, volumes and signal timing of a Synchro file."""
    from signalctl.cli.import_fit import run_shipped
    from signalctl.importers.deliver import deliver
    from signalctl.importers.utdf import read_utdf
    from signalctl.importers.utdf.export import SOURCE
    from signalctl.importers.utdf.export.document import as_synchro_writes

    design, notes = read_utdf(file, junction or [])
    beside = {SOURCE: as_synchro_writes(file)}
    show(deliver(design, out, str(file), notes, beside=beside, simulate=run_shipped, full_check=full_check), out)


@app.command()
def cityflow(
    roadnet: Annotated[Path, typer.Argument(help="CityFlow's road network, as JSON.")],
    flow: Annotated[Path, typer.Argument(help="Its flow file.")],
    out: Out = Path("imported"),
    minutes: Annotated[
        int | None, typer.Option(min=1, max=10_080, help="End the flows here. Default: all; 60 for endless ones.")
    ] = None,
    phases: Annotated[
        int | None, typer.Option(min=2, help="Keep only each signal's first green phases, as many papers keep 4.")
    ] = None,
) -> None:
    """Build the roads, signals and vehicles of a CityFlow data set, such as Jinan, Hangzhou or New York."""
    from signalctl.importers.cityflow import import_cityflow

    show(import_cityflow(roadnet, flow, out, minutes and minutes * 60, phases), out)


@app.command()
def osm(
    file: Annotated[Path, typer.Argument(help="An OpenStreetMap extract: .osm, .osm.xml or either gzipped.")],
    out: Out = Path("imported"),
    vehicles_per_hour: Annotated[
        int | None, typer.Option(min=1, max=200_000, help="Random trips. Default: a moderate load for this map.")
    ] = None,
    minutes: Annotated[int | None, typer.Option(min=1, max=1440, help="Of random trips. Default: 60.")] = None,
    left_hand: LeftHand = False,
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
    seed: Seed = None,
) -> None:
    """Build a network with signals from a map. Demand comes from counts, or else is random trips."""
    from signalctl.importers.counts.designs import CountSource
    from signalctl.importers.counts.window import When
    from signalctl.importers.networks import RandomTrips, import_osm

    if counts and (vehicles_per_hour or minutes):
        raise InputError("--vehicles-per-hour and --minutes set random trips, so they cannot go with --counts")
    if not counts and (junction or date or start or end):
        raise InputError("--junction, --date, --from and --to choose from a count sheet; give it with --counts")
    demand: CountSource | RandomTrips = RandomTrips(vehicles_per_hour, (minutes or 60) * 60)
    if counts:
        when = When(date, start, end, fill_gaps, bool(blanks))
        demand = CountSource(counts, junction or (), when, day_first, left_hand)
    show(import_osm(file, out, demand, left_hand, warmup, 1 if seed is None else seed, north), out)
