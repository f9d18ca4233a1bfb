"""Random signal programs in the styles that cities use."""

from itertools import combinations, zip_longest

from signalctl.design.stages import Signal, Stage, ahead_and_right, left_turns, stage
from signalctl.design.streets import Movement, Node, Road, Stream, conflict
from signalctl.generators.draws import Draws

OPPOSITE_WITHIN_DEG = 40
JOINED_WITHIN_M = 85
PHASINGS = {"permissive": 28, "lagging": 22, "leading": 10, "early start": 8, "split": 8, "protected": 24}

Group = list[Movement]


def random_signals(nodes: list[Node], draws: Draws) -> list[Signal]:
    """Signals for these junctions, with their greens still to be shared out."""
    dual_ring, overlaps = draws.chance(0.2), draws.chance(0.5)
    turn_on_red_share, slip_share = draws.pick({0.0: 75, 0.9: 25}), draws.pick({0.0: 70, 0.5: 30})
    yellow_s, all_red_s = draws.pick({3: 50, 4: 22, 5: 16, 6: 12}), draws.pick({0: 45, 1: 15, 2: 25, 3: 15})
    states_minimum = draws.chance(0.35)
    signals = []
    for joined in _joined(nodes, draws):
        by_node = [[_groups(axis, draws, dual_ring) for axis in _axes(node, joined)] for node in joined]
        movements = [movement for node in joined for movement in node.movements]
        rights = [movement for movement in movements if movement.turn == "right"]
        free_rights = [movement for movement in rights if movement.has_own_lanes and not movement.source.end.crossings]
        groups = _side_by_side(by_node)
        stages = _stages(joined, [_with_overlaps(group, free_rights) for group in groups] if overlaps else groups)
        stages = _with_slips(stages, [movement for movement in free_rights if draws.chance(slip_share)])
        signal = Signal(joined, [s for number, s in enumerate(stages) if s not in stages[:number]], [])
        signal.yellow_s = draws.randint(3, 6) if draws.chance(0.15) else yellow_s
        signal.all_red_s = draws.randint(0, 3) if draws.chance(0.15) else all_red_s
        signal.min_green_s = draws.pick({5: 35, 7: 18, 10: 22, 13: 12, 15: 13}) if states_minimum else None
        _allow_turns_on_red(signal, [movement for movement in rights if draws.chance(turn_on_red_share)])
        signals.append(signal)
    return signals


def _joined(nodes: list[Node], draws: Draws) -> list[list[Node]]:
    """Junctions that lie close together often share a controller, in pairs or threes."""
    together = {node: [node] for node in nodes}
    for a, b in combinations(nodes, 2):
        close = b in a.neighbours and a.distance_m(b) < JOINED_WITHIN_M
        if close and len(together[a]) < 3 and len(together[b]) == 1 and draws.chance(0.5):
            together[a].append(b)
            together[b] = together[a]
    return [group for node, group in together.items() if group[0] is node]


def _axes(node: Node, joined: list[Node]) -> list[list[Road]]:
    """The approaches in opposite pairs or alone. The street between joined junctions comes first."""

    def skew_deg(pair: tuple[Road, Road]) -> float:
        return abs(abs(node.bearing_deg(pair[0].start) - node.bearing_deg(pair[1].start)) - 180)

    axes, single = [], list(node.incoming)
    for pair in sorted(combinations(single, 2), key=skew_deg):
        through = [movement for road in pair for movement in road.movements if movement.turn == "straight"]
        opposite = skew_deg(pair) < OPPOSITE_WITHIN_DEG and not any(conflict(*two) for two in combinations(through, 2))
        if opposite and all(road in single for road in pair):
            axes.append(list(pair))
            single = [road for road in single if road not in pair]
    axes += [[road] for road in single]
    if len(axes) == 1:
        axes = [[road] for road in node.incoming]

    def joins(road: Road) -> bool:
        return road.start in joined or any(m.turn == "straight" and m.target.end in joined for m in road.movements)

    return sorted(axes, key=lambda axis: (any(map(joins, axis)), max(road.priority for road in axis)), reverse=True)


def _groups(axis: list[Road], draws: Draws, dual_ring: bool) -> list[Group]:
    """The movements of one axis, in the groups that take turns."""
    lefts, others = left_turns(axis), ahead_and_right(axis)
    if len(axis) == 1 or not any(movement.turn == "left" for movement in lefts):
        return [lefts + others]
    first, second = (road.movements for road in sorted(axis, key=lambda road: not left_turns([road])))
    own_lefts = [movement for movement in lefts if movement.has_own_lanes]
    protectable = bool(others) and all(movement in own_lefts for movement in lefts if movement.turn == "left")
    if dual_ring:
        return [lefts, first, others, second] if protectable else [first, lefts + others, second]
    match draws.pick(PHASINGS):
        case "protected" if protectable:
            # A U-turn from a through lane must not wait for the arrow.
            return draws.sample([own_lefts, others + [m for m in lefts if m not in own_lefts]], 2)
        case "lagging" if own_lefts:
            return [lefts + others, own_lefts]
        case "leading" if own_lefts:
            return [own_lefts, lefts + others]
        case "early start":
            return [first, lefts + others]
        case "split":
            return [first, second]
    return [lefts + others]


def _side_by_side(by_node: list[list[list[Group]]]) -> list[Group]:
    """One sequence for joined junctions, axis by axis. Whichever has fewer groups holds its last one."""
    groups = []
    held: list[Group] = [[] for _ in by_node]
    for axes in zip_longest(*by_node, fillvalue=()):
        for step in zip_longest(*axes):
            held = [new or old for new, old in zip(step, held, strict=True)]
            groups.append([movement for group in held for movement in group])
    return groups


def _with_overlaps(group: Group, rights: Group) -> Group:
    """Add a green arrow for each right turn that meets nobody."""
    group = list(group)
    for right in rights:
        if right not in group and not any(conflict(right, other) for other in group):
            group.append(right)
    return group


def _stages(nodes: list[Node], groups: list[Group]) -> list[Stage]:
    """People cross beside the through traffic, or in a stage of their own where that cannot be."""
    crossings = [crossing for node in nodes for crossing in node.crossings]
    stages = []
    for group in groups:
        # Arrows that run alone are protected, from pedestrians too.
        unyielding = [movement for movement in group if movement.turn == "straight"]
        if all(movement.turn != "right" for movement in group):
            unyielding = group
        stages.append(stage(group, [c for c in crossings if not any(conflict(c, other) for other in unyielding)]))
    if not set(crossings) <= set().union(*stages):
        stages.append(stage([], crossings))
    return stages


def _with_slips(stages: list[Stage], rights: Group) -> list[Stage]:
    """Keep these right turns green throughout, except where a rival that also yields would wait for them for ever."""
    slips: Stage = {}
    for right in rights:
        if not any(conflict(right, other) for letters in [*stages, slips] for other in _yielding(letters)):
            slips[right] = "g"
    # A stage that serves nothing but slip links is not needed, and a signal needs two stages.
    needed = [letters for letters in stages if letters.keys() - slips]
    return [letters | slips for letters in needed] if len(needed) > 1 else stages


def _allow_turns_on_red(signal: Signal, rights: Group) -> None:
    """As with slip links, two rivals must never both yield."""
    shown = [*signal.stages, *(phase.letters for change in signal.changes() for phase in change)]
    for right in rights:
        rivals = [other for letters in shown if right not in letters for other in _yielding(letters)]
        if not right.source.end.crossings and not any(conflict(right, o) for o in [*rivals, *signal.turn_on_red]):
            signal.turn_on_red.append(right)


def _yielding(letters: Stage) -> list[Stream]:
    return [stream for stream, letter in letters.items() if letter == "g"]
