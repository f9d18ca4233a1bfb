"""Who gains and who loses against the baseline, and what that comes to in a year."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from signalctl.design.names import OPPOSITE
from signalctl.report.side import Side
from signalctl.report.units import PETROL_KG_PER_LITRE, Units
from signalctl.report.values import Values
from signalctl.study.alternatives import SAME_DEMAND_WITHIN
from signalctl.study.statistics import ALPHA, holm, paired_differences

MAIN, SIDE, BUSES, PEDESTRIANS = "main street", "side streets", "buses", "pedestrians"


def change(before: "pd.Series[float]", after: "pd.Series[float]") -> dict[str, Any]:
    """Of a figure by seed, over the seeds that both have."""
    both = pd.DataFrame({"before": before, "after": after}, dtype=float).dropna().rename_axis("seed")
    if both.empty:
        return dict.fromkeys(
            ("before", "after", "difference", "difference_ci95", "difference_percent", "p_value"), np.nan
        )
    runs = both.reset_index().melt("seed", var_name="agent")
    test = paired_differences(runs, "value", versus="before").iloc[0]
    return {**both.mean(), **test[["difference", "difference_ci95", "difference_percent", "p_value"]]}


def main_approaches(places: pd.DataFrame) -> pd.DataFrame:
    """At each junction, the street that carries most through the whole network, in both its directions."""
    approaches = places[places.level == "approach"]
    # Where streets have no names, each direction has its own edge.
    axis = approaches.bound.where(approaches.bound < approaches.bound.map(OPPOSITE), approaches.bound.map(OPPOSITE))
    street_veh_h = np.fmax(*(approaches.groupby(by).vehicles.transform("sum") for by in ("street", ["signal", axis])))
    ranked = approaches.assign(street_veh_h=street_veh_h).sort_values(["street_veh_h", "vehicles"])
    busiest = ranked.groupby("signal")[["street", "bound"]].last().loc[approaches.signal].set_axis(approaches.index)
    return approaches[(approaches.street == busiest.street) | (approaches.bound == busiest.bound.map(OPPOSITE))]


def groups(before: Side, after: Side) -> pd.DataFrame:
    """A row for each kind of road user that the scenario has. Streets have control delay, the others a whole trip's."""
    by_seed: dict[str, Sequence[pd.Series[float]]] = {}
    if before.recorded and after.recorded:
        # A junction that an alternative turns into a roundabout is not measured there, and so counts on neither side.
        main, shared = main_approaches(before.places).index, set(before.places.signal) & set(after.places.signal)
        places = {side: side.places[side.places.signal.isin(shared)] for side in (before, after)}
        for group, is_main in ((MAIN, True), (SIDE, False)):
            by_seed[group] = [
                _street_delays_s(side, own[own.index.isin(main) == is_main]) for side, own in places.items()
            ]
    by_seed[BUSES] = before.by_seed.bus_delay_s, after.by_seed.bus_delay_s
    by_seed[PEDESTRIANS] = before.by_seed.pedestrian_delay_s, after.by_seed.pedestrian_delay_s
    table = pd.DataFrame({"group": group, **change(*pair)} for group, pair in by_seed.items()).dropna(subset="before")
    table["p_holm"] = holm(table.p_value)
    return table.assign(significant=table.p_holm < ALPHA)


def _street_delays_s(side: Side, places: pd.DataFrame) -> "pd.Series[float]":
    numbers, delays_s = places.number[places.level == "approach"], {}
    for seed, run in side.recorded.items():
        own = run.measures[(run.measures.level == "approach") & run.measures.number.isin(numbers)]
        if vehicles := own.vehicles.sum():
            delays_s[seed] = (own.control_delay_s * own.vehicles).sum() / vehicles
    return pd.Series(delays_s, dtype=float)


def yearly(before: Side, after: Side, values: Values) -> pd.DataFrame:
    """Person-hours of delay, litres of fuel and their cost in a year. Empty without delay per person."""
    totals, periods = [], values.days * (values.hours / before.scored_h if values.hours else 1)
    for runs in (before.by_seed, after.by_seed):
        hours, litres = periods * runs.person_delay_h, periods * runs.fuel_kg / PETROL_KG_PER_LITRE
        cost = hours * values.person_hour + litres * values.litre_price
        totals.append({"person_hours": hours, "fuel_litres": litres, "cost": cost})
    table = pd.DataFrame({"item": item, **change(totals[0][item], totals[1][item])} for item in totals[0])
    return table if table.before.notna().all() else table.head(0)


def groups_in_words(table: pd.DataFrame, street: str) -> str:
    if table.empty:
        return ""
    subjects = {MAIN: street or "the main street", SIDE: SIDE, BUSES: BUSES, PEDESTRIANS: PEDESTRIANS}
    parts = []
    for row in table.itertuples():
        ending, unit = "s" * (row.group == MAIN), " per signal" * (row.group in (MAIN, SIDE))
        if round(row.difference, 1) == 0:
            parts.append(f"{subjects[row.group]} see{ending} no change")
        else:
            share = f" ({abs(row.difference_percent):.0f} %)" * pd.notna(row.difference_percent)
            verb = "gain" if row.difference < 0 else "lose"
            parts.append(f"{subjects[row.group]} {verb}{ending} {abs(row.difference):.1f} s{unit}{share}")
    moved = table[table.difference.round(1) != 0]
    unsure = [subjects[group] for group in moved.group[~moved.significant]]
    doubt = f"; the change for {_listed(unsure)} is not significant" if unsure else ""
    doubt = "; none of these changes is significant by itself" if len(unsure) == len(moved) > 1 else doubt
    doubt = doubt if table.p_value.notna().any() else ""  # the verdict has said that one seed shows nothing
    return f"{_listed(parts)}{doubt}."


def yearly_in_words(table: pd.DataFrame, before: Side, after: Side, values: Values, units: Units) -> str:
    if table.empty or not table.difference.any():
        return ""
    hours, fuel, cost = table.itertuples()
    amounts = [
        f"{roughly(abs(amount))} {'more' if amount > 0 else 'fewer'} {noun}" if round(amount) else f"as many {noun}"
        for amount, noun in (
            (hours.difference, "person-hours of delay"),
            (fuel.difference / units.fuel_litres, f"{units.fuel}s of fuel"),
        )
    ]
    spread = f" ± {roughly(cost.difference_ci95)}" if pd.notna(cost.difference_ci95) else ""
    total = (
        f"{'a cost' if cost.difference > 0 else 'a saving'} of {values.money(roughly(abs(cost.difference)))}{spread}"
    )
    growth = after.by_seed.vehicles.mean() / before.by_seed.vehicles.mean() - 1
    traffic = ", the change in traffic included" * bool(abs(growth) > SAME_DEMAND_WITHIN)
    return f"{_listed(amounts)}{traffic}: {total}."


def stated(values: Values, units: Units, scored_h: float) -> str:
    hours = values.hours or scored_h
    daily = f"{60 * hours:.3g} minutes" if hours < 1 else "1 hour" if hours == 1 else f"{hours:.3g} hours"
    hour, fuel = (
        values.money(f"{price:,.2f}") for price in (values.person_hour, values.litre_price * units.fuel_litres)
    )
    return f"{daily} a day on {values.days:g} days, at {hour} a person-hour and {fuel} a {units.fuel}"


def roughly(amount: float) -> str:
    """To three digits: a simulation knows no more."""
    return f"{float(f'{amount:.3g}'):,.0f}"


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
