"""An environment's `render`, drawn as a replay is."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from signalctl.envs.simulation import Simulation, Step

if TYPE_CHECKING:
    from signalctl.picture.painter import Painter

RENDERING: dict[str, Any] = {"render_modes": ["human", "rgb_array"], "render_fps": 10}
SIZE = (960, 544)  # multiples of 16, which video encoders want


class Screen:
    """Draws the last step that it was shown. `signal` gets a close-up."""

    def __init__(self, simulation: Simulation, signal: str = "") -> None:
        self._site, self._mode, self._signal = simulation.site, simulation.options.render_mode, signal
        self._step: Step | None = None
        self._window: Any = None

    def show(self, step: Step) -> None:
        self._step = step
        if self._mode == "human":
            self.render()

    def render(self) -> np.ndarray | None:
        if self._step is None or self._step.snapshot is None:
            return None
        frame = np.array(self._painter.draw(self._step.snapshot))
        if self._mode == "rgb_array":
            return frame
        from matplotlib import pyplot

        if self._window is None:
            figure = pyplot.figure(figsize=np.divide(SIZE, 100), dpi=100)
            self._window = figure.add_axes((0, 0, 1, 1), xticks=[], yticks=[]).imshow(frame)
            figure.show(warn=False)
        self._window.set_data(frame)
        canvas = self._window.figure.canvas
        canvas.manager.set_window_title(f"{self._site.scenario.name}, {self._step.time_s:g} s")
        canvas.draw_idle()
        canvas.start_event_loop(1 / RENDERING["render_fps"])
        return None

    def close(self) -> None:
        if self._window is not None:
            from matplotlib import pyplot

            pyplot.close(self._window.figure)
        self._window = None

    @cached_property
    def _painter(self) -> "Painter":
        from signalctl.picture.painter import Painter
        from signalctl.picture.streets import Streets

        return Painter(Streets.of(self._site.network.net, self._site.config.lefthand), SIZE, [self._signal])
