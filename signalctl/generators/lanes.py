"""Which lanes of a generated road serve which turn."""

from signalctl.design.streets import STRAIGHT_WITHIN_DEG, Movement, Road, Turn, lane_links


def connect(road: Road, left_lanes: int = 0, right_lanes: int = 0, u_turn: bool = False, fan_out: bool = True) -> None:
    """Share a road's stop-line lanes among its exits, reserving lanes for the turns as far as there is room."""
    exits, lanes = road.exits(), road.stop_line_lanes
    main = min(exits, key=lambda target: abs(road.bend_deg(target)))
    rights, lefts = exits[: exits.index(main)], exits[exits.index(main) + 1 :]
    left_lanes = min(left_lanes, lanes - 1, lefts[0].lanes) if lefts else 0
    right_lanes = min(right_lanes, lanes - 1 - left_lanes) if rights else 0
    # Lanes that the main exit cannot take become turn lanes before any has to merge.
    if lefts:
        left_lanes = max(left_lanes, min(lanes - right_lanes - main.lanes, lefts[0].lanes))
    if rights:
        right_lanes = max(right_lanes, min(lanes - left_lanes - main.lanes, rights[-1].lanes))
    for target in exits:
        if target is main:
            used = range(right_lanes, lanes - left_lanes)
        else:
            used = range(max(right_lanes, 1)) if target in rights else range(lanes - max(left_lanes, 1), lanes)
        bend = road.bend_deg(target)
        turn: Turn = "left" if bend > 0 else "right"
        if target is main and abs(bend) < STRAIGHT_WITHIN_DEG:
            turn = "straight"
        road.movements.append(Movement(road, target, turn, lane_links(used, target.lanes, turn, fan_out)))
    for target in road.end.outgoing:
        if u_turn and target.end is road.start:
            road.movements.append(Movement(road, target, "back", [(lanes - 1, target.lanes - 1)]))
