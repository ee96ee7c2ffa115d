"""Turns a batch's vector observations into pixel observations."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.batch.arrays import PLAIN_WORLD, Batch
from navalrogue.batch.threads import run_shares
from navalrogue.kernels.jit import COMPILED
from navalrogue.kernels.records import named, zeros
from navalrogue.layouts import EXPEDITION
from navalrogue.render.actors import Actor
from navalrogue.render.canvas import Lens, make_canvas
from navalrogue.render.models import outline_models
from navalrogue.render.outline import draw_views
from navalrogue.render.overhead import draw_maps
from navalrogue.render.thumbnails import SCENE_ROWS, SIZE, Sitting
from navalrogue_envs.observation import IMAGE_SHAPE


class Pixels:
    def __init__(self, observation: str, threads: int) -> None:
        self._in_3d = observation == "view"
        self._easels = [self._easel() for _ in range(threads)]

    def _easel(self) -> tuple[Any, ...]:
        """One thread's working space. Its lens is cut short, so that models stay off the gauges."""
        lenses = zeros(Lens, 1)
        canvas = make_canvas(named(lenses)[0], SIZE, SIZE)
        lenses["height"] = SCENE_ROWS
        return (lenses, canvas, zeros(Actor, 1)) if self._in_3d else (lenses, canvas)

    def draw(self, batch: Batch, features: NDArray[np.float32], worlds: NDArray[np.int64]) -> NDArray[np.uint8]:
        count, threads = len(worlds), len(self._easels)
        images = np.empty((count, *IMAGE_SHAPE), np.uint8)
        records = batch.worlds.view(PLAIN_WORLD) if COMPILED and batch.layout is not EXPEDITION else batch.worlds
        sitting = Sitting(worlds, records, batch.shores, features, images.reshape(count, -1))
        shares = [
            (count * n // threads, count * (n + 1) // threads, *easel) for n, easel in enumerate(self._easels)
        ]
        if self._in_3d:
            run_shares(draw_views, shares, sitting, outline_models())
        else:
            run_shares(draw_maps, shares, sitting)
        return images
