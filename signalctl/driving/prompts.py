"""What a language model is asked in order to follow a car, and how its answer is read (after Chen et al. 2024)."""

import json
import re

import numpy as np

from signalctl.driving.events import Events
from signalctl.driving.motion import State
from signalctl.driving.rollout import EVENT_STEPS, HISTORY_STEPS

DECISION_STEPS = 5  # one answer drives for 0.5 s

SYSTEM = (
    "You drive a car behind a leader. Choose your speed 0.5 s from now, as a human would. "
    "You get the last 4 s in 0.5 s steps, oldest first: the gap in m, speeds in m/s; relative is leader minus own. "
    "Safety comes before comfort: keep the gap above 2.5 m, and slow down if it is smaller. "
    "Change speed by at most 1.5 m/s. End your answer with: #### speed: NUMBER ####"
)
REMINDER = "Answer only with your next speed in m/s, in the form: #### speed: NUMBER ####"

_MARKED = re.compile(
    r"""\#{4} [\s{"'*]{0,20}
    (?: (?:(?:next|predicted|final)[ _])? speed ["'*\ ]{0,5} [:=] [\s"'*]{0,20} )?
    ([-+]?\d{1,6}(?:[.,]\d+)?)
    # A unit or closing marks must follow, or the number may be a heading's, in km/h, or cut off.
    (?= [\s*]{0,5} m/s (?![²^2/]) | [\s}"'*.]{0,20} \#{4} )""",
    re.IGNORECASE | re.VERBOSE,
)

Messages = list[dict[str, str]]


def question(history: State) -> Messages:
    """The chat that asks for one car's next speed, given its last 4 s at 10 Hz."""
    seen = history.at(slice(DECISION_STEPS - 1 - HISTORY_STEPS, None, DECISION_STEPS))
    series = {"gap": seen.gap, "own": seen.speed, "leader": seen.leader_speed, "relative": seen.relative_speed}
    lines = "\n".join(f"{name}: {' '.join(f'{value:z.1f}' for value in values)}" for name, values in series.items())
    return [
        {"role": "system", "content": SYSTEM},
        {
            "role": "user",
            "content": f"<history>\n{lines}\n</history>\nThink step by step, briefly, then give the speed.",
        },
    ]


def read_speed(answer: str) -> float | None:
    """The last marked speed in m/s. A number elsewhere in the reasoning is never taken for the answer."""
    found = _MARKED.findall(answer)
    return float(found[-1].replace(",", ".")) if found else None


def finetuning_examples(events: Events, count: int, seed: int) -> str:
    """Chats in JSON Lines whose answers are the speeds that the recorded drivers chose."""
    rows = np.random.default_rng(seed).permutation(events.window_rows)[:count]
    # Windows start early in their events, so each example is drawn from anywhere inside its window.
    ends = rows + np.random.default_rng(seed).integers(HISTORY_STEPS, EVENT_STEPS - DECISION_STEPS, len(rows))
    chats = []
    for end in ends:
        history = events.car.at(slice(end - HISTORY_STEPS, end))
        answer = _worked_answer(history.at(-1), events.car.speed[end - 1 + DECISION_STEPS])
        chats.append({"messages": [*question(history), {"role": "assistant", "content": answer}]})
    return "".join(json.dumps(chat) + "\n" for chat in chats)


def _worked_answer(now: State, next_speed: float) -> str:
    action = ("slow down", "hold", "speed up")[int(np.sign(round(next_speed, 1) - round(now.speed, 1))) + 1]
    return f"Leader {now.leader_speed:.1f}, own {now.speed:.1f}, so I {action}. #### speed: {next_speed:.1f} ####"
