"""A language model as the follower (GenFollower, Chen et al. 2024)."""

import json
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from signalctl.driving.classical import IDM
from signalctl.driving.motion import MAX_ACCELERATION, STEP_S, State
from signalctl.driving.prompts import DECISION_STEPS, REMINDER, Messages, question, read_speed
from signalctl.driving.rollout import HISTORY_STEPS, Driver

if TYPE_CHECKING:
    from signalctl.driving.chat import Chat

DECISION_S = DECISION_STEPS * STEP_S


@dataclass(frozen=True)
class Decision:
    event: int
    time_s: float
    asked_speed: float | None  # None if neither try gave one, so that IDM drove
    clipped: bool
    explanation: str


@dataclass
class LanguageFollower:
    """Asks for every event's next speed twice a second, and keeps what was said."""

    chat: "Chat"
    concurrency: int = 8
    decisions: list[Decision] = field(default_factory=list)

    def take_over(self, history: State) -> Driver:
        recent = deque((history.at(step) for step in range(HISTORY_STEPS - 1)), maxlen=HISTORY_STEPS)
        steps = count()
        planned = np.empty(0)

        def drive(now: State) -> np.ndarray:
            nonlocal planned
            recent.append(now)
            if (step := next(steps)) % DECISION_STEPS == 0:
                seen = State(*map(np.stack, zip(*recent, strict=True)))
                planned = self._plan(seen, time_s=round((HISTORY_STEPS - 1 + step) * STEP_S, 1))
            return np.where(np.isnan(planned), IDM().acceleration(now), planned)

        return drive

    def _plan(self, seen: State, time_s: float) -> np.ndarray:
        """Each event's acceleration until the next decision; NaN where there was no usable answer."""
        speeds = seen.speed[-1]
        questions = [json.dumps(question(seen.at((slice(None), event)))) for event in range(len(speeds))]
        distinct = list(dict.fromkeys(questions))  # two threads must not write one cache entry
        pool = ThreadPoolExecutor(self.concurrency)
        try:
            answers = dict(zip(distinct, pool.map(self._ask, map(json.loads, distinct)), strict=True))
        finally:
            pool.shutdown(cancel_futures=True)
        said = [answers[asked] for asked in questions]
        asked = np.array([speed for speed, _ in said], dtype=float)
        reach = MAX_ACCELERATION * DECISION_S
        allowed = asked.clip((speeds - reach).clip(min=0), speeds + reach)
        for event, (speed, explanation) in enumerate(said):
            clipped = bool(abs(asked[event] - allowed[event]) > 1e-9)
            self.decisions.append(Decision(event, time_s, speed, clipped, explanation))
        return (allowed - speeds) / DECISION_S

    def _ask(self, messages: Messages) -> tuple[float | None, str]:
        answer = self.chat.answer(messages)
        if (speed := read_speed(answer)) is not None:
            return speed, answer
        retry = [{"role": "assistant", "content": answer or "..."}, {"role": "user", "content": REMINDER}]
        second = self.chat.answer(messages + retry)
        return read_speed(second), f"{answer}\n\n{second}"

    def figures(self) -> dict[str, object]:
        return {
            "language_model": self.chat.endpoint.model,
            "decisions": len(self.decisions),
            "fallback_rate": float(np.mean([decision.asked_speed is None for decision in self.decisions])),
            "clipping_rate": float(np.mean([decision.clipped for decision in self.decisions])),
        }
