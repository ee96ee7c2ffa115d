"""Puts the renderer's picture on a canvas, at a resolution that this machine can keep up."""

import math
import os
import statistics
import time

import numpy as np
import pygame

from navalrogue.kernels.records import Records
from navalrogue.play.ui.canvas import HEIGHT, Canvas, Point, surface_of
from navalrogue.render import BRIGHTNESS, Camera, Renderer, chart_picture
from navalrogue.state import NOBODY

PICTURES = {"Automatic": None, "Full": 1.0, "Half": 0.5}  # the share of the window's width that is drawn

_FRAME_S = 0.016  # of work, in a sixtieth of a second
_LEAST_BUDGET_S = 0.008  # for the picture, however long the rest of the frame takes
_LEAST_ROWS = 270
_SAMPLES = 20
_NARROWEST_VIEW = 4 / 3  # its width over its height


def _fitted(camera: Camera, aspect: float) -> Camera:
    """A narrow window shows more sky and sea, rather than cutting off the sides."""
    shrink = min(aspect / _NARROWEST_VIEW, 1.0)
    return camera._replace(zoom=camera.zoom * shrink, horizon=camera.horizon * shrink + (1 - shrink) / 2)


class Governor:
    """Chooses the share of the window's resolution from how long frames take."""

    def __init__(self) -> None:
        self.rows = 1.5 * HEIGHT
        self._loads: list[float] = []  # each picture's time, as a share of what it may take

    def share(self, window_rows: int) -> float:
        """Just short of the whole is not worth the cost of scaling."""
        return 1.0 if self.rows > 0.85 * window_rows else self.rows / window_rows

    def note(self, picture_s: float, frame_s: float, window_rows: int) -> None:
        self._loads.append(picture_s / max(_FRAME_S - (frame_s - picture_s), _LEAST_BUDGET_S))
        if len(self._loads) < 5 or sum(self._loads) < _SAMPLES:  # so a slow machine is answered in fewer frames
            return
        load, self._loads = statistics.median(self._loads), []
        if not 0.7 < load < 1:
            rows = self.share(window_rows) * window_rows * min(math.sqrt(0.85 / load), 1.15)
            most = window_rows * (0.85 if load >= 1 else 1)
            self.rows = max(min(rows, most), _LEAST_ROWS)


class Stage:
    def __init__(self, picture: str = "Full", threads: int = min(os.cpu_count() or 1, 4)) -> None:
        self.picture, self.brightness = picture, BRIGHTNESS
        self.governor = Governor()
        self.renderer = Renderer(64, 36, threads)
        self._units = 1.0  # of the canvas, to a pixel of the picture
        self._picture_s = 0.0

    def warm_up(self, world: Records, cells: Records) -> None:
        """Do the slow work of a first frame. It needs no window, so another thread may."""
        chart_picture(world, cells)
        self.renderer.draw(world, cells, Camera(complex(world["ships"]["position_m"][0, 0]), 30.0, 1 + 0j))

    def draw(
        self, canvas: Canvas, world: Records, cells: Records, camera: Camera, offset_s: float, aiming: int = NOBODY
    ) -> None:
        surface, renderer, fixed = canvas.surface, self.renderer, PICTURES.get(self.picture)
        share = fixed or self.governor.share(surface.height)
        size = max(16, round(surface.width * share)), max(16, round(surface.height * share))
        if size != (renderer.width, renderer.height):
            renderer.resize(*size)
        started_s = time.perf_counter()
        pixels = renderer.draw(
            world, cells, _fitted(camera, surface.width / surface.height), offset_s, aiming, self.brightness
        )
        self._picture_s = 0.0 if fixed else time.perf_counter() - started_s
        picture = surface_of(pixels)
        if size != surface.size:
            picture = pygame.transform.smoothscale(picture, surface.size)
        if (surface.get_masks()[:3], surface.get_pitch()) == (picture.get_masks()[:3], picture.get_pitch()):
            np.asarray(surface.get_buffer())[:] = picture.get_buffer()  # a third of the time of a blit
        else:
            surface.blit(picture, (0, 0))
        self._units = canvas.rect.w / size[0]

    def note_frame(self, seconds: float, window_rows: int) -> None:
        """A whole frame's work took this long."""
        if self._picture_s:
            self.governor.note(self._picture_s, seconds, window_rows)
        self._picture_s = 0.0

    def project(self, position_m: complex, height_m: float) -> Point | None:
        """Where on the canvas a point of the last picture is; None if it is behind the camera."""
        spot = self.renderer.project(position_m, height_m)
        return (spot[0] * self._units, spot[1] * self._units) if spot else None
