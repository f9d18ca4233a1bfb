"""`signalctl driving`: car-following events, models and automated vehicles."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from signalctl.errors import InputError

app = typer.Typer(help="Model drivers from recorded trajectories, and train automated vehicles.", no_args_is_help=True)

EventsFile = Annotated[Path, Argument(metavar="EVENTS", help="A table of pairs or three-car events.")]
Out = Annotated[Path, Option(metavar="DIR", help="Folder for the results.", file_okay=False)]
Seed = Annotated[int, Option(min=0, max=2**31 - 1)]
Updates = Annotated[int | None, Option(min=1, help="Gradient steps. [default: 120 for mlp and lstm, else 8000]")]


@app.command()
def events(
    file: Annotated[Path, Argument(help="NGSIM trajectories, an event table, or `sample` for generated data.")],
    out: Out = Path("events"),
    test_share: Annotated[float, Option(min=0, max=0.9, help="Hold out this share of the events, the last ones.")] = 0,
) -> None:
    """Extract leader-follower pairs and three-car events."""
    from signalctl.driving import jobs

    for path, count in jobs.extract_events(file, out, test_share).items():
        print(f"{path}: {count} events")


@app.command()
def fit(
    events: EventsFile,
    model: Annotated[str, Option(help="idm, ghr, fvdm, gipps, mlp, lstm or ddpg.")],
    out: Out = Path("driver"),
    seed: Seed = 1,
    updates: Updates = None,
) -> None:
    """Fit a model of human drivers."""
    from signalctl.driving import jobs

    _print(jobs.fit(events, model.lower(), out, seed, updates), out)


@app.command()
def train(
    events: EventsFile,
    reward: Annotated[str, Option(help="selfish, md (minimise disturbance) or emi (enhance motion intention).")],
    follower: Annotated[str, Option(help="The human behind: idm, fvdm, gipps, or mixed for all three.")] = "mixed",
    out: Out = Path("av"),
    seed: Seed = 1,
    updates: Updates = None,
    own_weight: Annotated[float | None, Option(min=0, help="md: cost of the AV's own |a|. [default: 0.1]")] = None,
    follower_weight: Annotated[float | None, Option(min=0, help="md: cost of its follower's. [default: 1]")] = None,
    steady_weight: Annotated[float | None, Option(min=0, help="emi: cost of unrest while steady. [default: 0]")] = None,
) -> None:
    """Train an automated vehicle between a recorded leader and a modelled human."""
    from signalctl.driving import jobs

    given = {"own_weight": own_weight, "follower_weight": follower_weight, "steady_weight": steady_weight}
    weights = {name: weight for name, weight in given.items() if weight is not None}
    _print(jobs.train(events, reward.lower(), follower.lower(), out, seed, updates, **weights), out)


@app.command()
def evaluate(
    events: EventsFile,
    model: Annotated[str, Option(help="A model's folder; speed-matching; a formula, at its usual values; or llm.")],
    out: Out = Path("evaluation"),
    limit: Annotated[int | None, Option(min=1, help="Score only the first so many events.")] = None,
    against: Annotated[Path | None, Option(help="An AV to compare disturbance with. [default: the human]")] = None,
    trapezoid: Annotated[bool, Option(help="Advance the gap by the mean of old and new speeds, or by the new.")] = True,
    endpoint: Annotated[str | None, Option(help="llm: an OpenAI-compatible URL. Key: $SIGNALCTL_LLM_KEY.")] = None,
    llm_name: Annotated[str | None, Option(help="llm: the model's name at that endpoint.")] = None,
    concurrency: Annotated[int, Option(min=1, max=256, help="llm: requests at once.")] = 8,
    max_tokens: Annotated[int, Option(min=1, help="llm: the longest answer.")] = 1000,
    timeout: Annotated[int, Option(min=1, max=86400, help="llm: seconds to wait for one answer.")] = 120,
    retries: Annotated[int, Option(min=0, help="llm: further tries after a timeout, rate limit or server error.")] = 5,
) -> None:
    """Drive a model behind the recorded leaders, and score it from 4 s to 15 s."""
    from signalctl.driving import jobs, store

    driver: Any
    if model.lower() == "llm":
        if not (endpoint and llm_name):
            raise InputError("--model llm needs --endpoint URL and --llm-name NAME; there is no default host")
        driver = jobs.language_follower(
            out, concurrency, url=endpoint, model=llm_name, max_tokens=max_tokens, timeout_s=timeout, retries=retries
        )
    elif endpoint or llm_name:
        raise InputError("--endpoint and --llm-name go with --model llm")
    else:
        driver = store.load_model(model)
    _print(jobs.evaluate(events, driver, out, limit, against, trapezoid), out)


@app.command()
def export_chat(
    events: EventsFile, out: Out = Path("chat"), examples: Annotated[int, Option(min=1)] = 50, seed: Seed = 1
) -> None:
    """Write chat.jsonl, to fine-tune a language model on the recorded drivers."""
    from signalctl.driving import jobs

    path, count = jobs.export_chat(events, out, examples, seed)
    print(f"{path}: {count} examples")


def _print(result: dict[str, Any], out: Path) -> None:
    kind = "training events" if result["scored_on"] == "training events" else "events"
    print(f"{result.get('language_model', result['model'])} on {result['events']} {kind}")
    interval = result["spacing_mse_interval_m2"]
    spread = " (95 %: {:.2f} to {:.2f})".format(*interval) if interval else ""
    print(f"  spacing error   {result['spacing_mse_m2']:.2f} m²{spread}")
    print(f"  speed matching  {result['speed_matching_mse_m2']:.2f} m²")
    print(f"  collisions      {result['collision_rate']:.1%}")
    if "fallback_rate" in result:
        print(f"  fallback to IDM {result['fallback_rate']:.1%} of decisions; clipped {result['clipping_rate']:.1%}")
    else:
        print(f"  ... if the leader brakes to a stop: {result['braking_collision_rate']:.1%}")
    print(f"  minimum TTC     {_seconds(result['min_ttc_median_s'])} (median)")
    for name, value in result.get("parameters", {}).items():
        print(f"  {name} = {value:.3g}{' (at its bound)' if name in result['parameters_at_bounds'] else ''}")
    for follower, figures in result.get("followers", {}).items():
        print(
            f"  {follower} behind: its |a| {figures['follower_acceleration_mps2']:.3f} m/s² "
            f"({-figures['disturbance_reduction']:+.1%} against {result.get('against', 'the human')}); "
            f"headway {_seconds(figures['headway_s'])}, jerk {figures['jerk_mps3']:.2f} m/s³, "
            f"minimum TTC {_seconds(figures['min_ttc_median_s'])}, collisions {figures['collision_rate']:.1%}"
        )
    print(f"Results are in {out}")


def _seconds(value: float | None) -> str:
    return "none" if value is None else f"{value:.2f} s"
