"""The render modes. Neither the renderer nor pygame is imported until a frame is asked for."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.errors import NavalRogueError, require, unknown, whole_number
from navalrogue.rules.sailing import port_sign
from navalrogue.state import PLAYER
from navalrogue_envs.simulation import Simulation

Frame = NDArray[np.uint8]

RENDER_SIZE = (640, 360)

_SWING_PER_TICK = 0.1
_SIDES = (16, 4096)
_MOST_RENDERERS = 32  # each keeps one world's scenery, in about 30 MB; any further worlds share the last


class Screen:
    """A copy of an environment gets a screen of its own, with no window open."""

    def __init__(self, simulation: Simulation, mode: str | None, modes: list[str], size: Any) -> None:
        if mode is not None and mode not in modes:
            raise NavalRogueError(unknown("render_mode", mode, modes))
        if not isinstance(size, tuple | list) or len(size) != 2:
            raise NavalRogueError(f"render_size must be a width and a height, not {size!r:.80}")
        self.width, self.height = [whole_number("each side of render_size", side, *_SIDES) for side in size]
        self.simulation = simulation
        self.viewer: Any = None
        self._renderers: dict[int, Any] = {}
        self._swings: dict[int, tuple[int, float]] = {}  # of each world's camera, with the tick it was drawn at

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"viewer": None, "_renderers": {}}

    def _swing(self, index: int) -> float:
        """The camera turns at a steady rate to the side whose guns are held."""
        world = self.simulation.state()[index]
        tick, wanted = int(world["tick"]), port_sign(world["ships"][PLAYER]["gun_side"])
        last_tick, swing = self._swings.get(index, (tick + 1, 0.0))
        reach = (tick - last_tick) * _SWING_PER_TICK if tick >= last_tick else 2.0
        self._swings[index] = tick, min(max(wanted, swing - reach), swing + reach)
        return self._swings[index][1]

    def frame(self, index: int) -> Frame:
        from navalrogue.render import Renderer, chase, to_rgb
        from navalrogue.render.gauges import draw_gauges

        self.simulation.require_whole()
        batch = self.simulation.batch
        world, slot = batch.worlds[index : index + 1], min(index, _MOST_RENDERERS - 1)
        if slot not in self._renderers:
            self._renderers[slot] = Renderer(self.width, self.height, batch.threads)
        pixels = self._renderers[slot].draw(world, batch.cells[index], chase(world, swing=self._swing(index)))
        draw_gauges(pixels, world)
        return to_rgb(pixels)

    def frames(self) -> list[Frame]:
        return [self.frame(index) for index in range(self.simulation.count)]

    def show(self, steps: int) -> None:
        """Play the last so many steps of the first world in a window."""
        simulation = self.simulation
        if self.viewer is None:
            self.viewer = require("navalrogue.play.viewer", "play").Viewer(
                simulation.scenario.env_id, simulation.settings
            )
        self.viewer.show(simulation.batch.worlds[:1], simulation.batch.cells[0], steps / simulation.steps_per_s)

    def close(self) -> None:
        if self.viewer is not None:
            self.viewer.close()
        self.viewer, self._renderers = None, {}
