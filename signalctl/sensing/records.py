"""What the estimators keep, and the few facts about traffic that they share. Time is in ticks, of about a second."""

from signalctl.compiled import record

HORIZON = 32  # ticks of expected arrivals
VEHICLE_M = 5.0  # a single loop cannot measure length, so speeds assume this one
SPACING_M = 7.5
SATURATION_VEH_S = 0.5
QUEUED_M_S = 5.0  # a vehicle slower than this, on its way to a signal, is in its queue
LEAST_CHANCE = 0.01  # of a tracked vehicle being in any lane
RATE_MEMORY = 180.0  # ticks
STANDING = 3  # ticks of unbroken presence that mean a standing vehicle

LOOP = record(
    # `covering`: the vehicles on it now; `occupied` and `empty`: for how long it has been so.
    "count total covering occupied empty",
    # `doubt` is the evidence that the loop has failed; any vehicle that leaves it clears that.
    "length_m occupancy speed_m_s entered_s left_s doubt "
    # The weight of a bus or emergency vehicle on it, beyond a car's, and whether that has just left.
    "priority",
    "present failed priority_left",
)
# `Observation` explains the main fields. Of the others:
# - `blocks_others`: its queue can reach an unsignalled junction; `hemmed_in`: the signal behind is a few cars away.
# - `collateral`: the vehicles bound elsewhere that its queue would hold up at the signal behind, for each of its own.
# - `holding_up`: the queue beside it that stands at green; `left_over`: the queue that its last green left.
# - `unstoppable`: vehicles too near to stop for a yellow; `clears_in_s`: until its queue or platoon has passed.
# - `covered`: its share of a queue that stands on an advance loop; `missing`: vehicles just given up for lost.
LANE = record(
    "approach oncoming first_stop stops lookahead green_s red_s green_in_s stalled_s gap_s covering",
    "speed_limit_m_s storage count occupancy speed_m_s arrival_rate queue overflow approaching green waiting_s "
    "downstream_queue downstream_fullness downstream_green upstream_queue upstream_held turning inside backlog "
    "unstoppable clears_in_s oncoming_veh holding_up left_over collateral "
    "priority priority_due_s priority_behind priority_seen "
    # The estimators' own. `loop_m`: where the stop-line loop begins; `strays`: vehicles that no advance loop saw.
    "loop_m entered_s announced announced_rate covered strays stray_rate missing",
    "is_crossing blocks_others hemmed_in present failed stalled_lately was_queued",
)
APPROACH = record("first_lane lanes first_track capacity tracks", "queue load green rate announced")
ADVANCE = record(
    "loop approach first_share",
    # Learned: `pace` corrects the travel time; `usual_m_s` is what the loop measures of a free vehicle; and of its
    # vehicles, so many `came` to the stop line and so many were `missed` there.
    "distance_m cruise_m_s limit_m_s pace usual_m_s timed came missed",
    "borrowed covered gives_way",
)
# By advance loop and lane: the first guess, and the vehicles seen since.
SHARE = record(reals="prior seen")
# A vehicle between an advance loop and the stop line. `lane` is -1 until it is on a stop-line loop.
TRACK = record("advance lane", "cruise_m_s elsewhere overdue_kept")
# By track and lane: the chance that it is in that lane, and where it would then be.
GUESS = record(reals="chance distance_m speed_m_s late_m", flags="hindered")
ROUTE = record("lane approach", "prior share sent arrived storage length_m cruise_m_s unseen_s")
# By service entry: the flow measured while a queue stood there, its first guess, and whether the lane stalled lately.
# `green` and `protected` have a bit for each of the lane's links that the phase serves so.
DISCHARGE = record("green protected", "flow_veh_s expected_veh_s blocked")
