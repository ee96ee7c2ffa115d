"""Draws a world from a camera."""

import numpy as np
from numpy.typing import NDArray

from navalrogue.kernels.records import Records
from navalrogue.render.camera import Camera, ship_pose
from navalrogue.state import PLAYER

Pixels = NDArray[np.uint32]


def to_rgb(pixels: Pixels) -> NDArray[np.uint8]:
    """A new array of rows, columns and three channels."""
    return np.stack([(pixels >> shift).astype(np.uint8) for shift in (16, 8, 0)], axis=-1)


def chart_picture(world: Records, cells: Records) -> Pixels:
    """The chart from above, north up, one pixel to a cell."""
    size = int(world["rules"]["terrain"]["size_cells"][0])
    shore = cells["shore_squared"][size - 1 :: -1, :size]
    return np.select([shore == 0, shore < 5], [0xFF6FAE48, 0xFF2FC0B8], 0xFF14609E).astype(np.uint32)


class Renderer:
    def __init__(self, width: int, height: int, threads: int = 1) -> None:
        self.width, self.height, self.threads = width, height, threads
        self._camera = Camera(0j, 1.0, 1 + 0j)

    def resize(self, width: int, height: int) -> None:
        self.width, self.height = width, height

    def draw(
        self, world: Records, cells: Records, camera: Camera, offset_s: float = 0.0, followed: int = PLAYER
    ) -> Pixels:
        self._camera = camera
        pixels = np.full((self.height, self.width), 0xFF8CC0EE, np.uint32)
        focal, first = camera.zoom * self.height, int(camera.horizon * self.height) + 1
        depth_m = camera.height_m * focal / np.arange(1, self.height - first + 1)[:, None]
        ray = camera.facing * (1 - 1j * (np.arange(0, self.width, 8) - self.width / 2) / focal)
        place = (camera.position_m + depth_m * ray) / world["rules"]["terrain"]["cell_m"][0]
        chart = chart_picture(world, cells)[::-1]
        rows, columns = (np.clip(part, 0, len(chart) - 1).astype(int) for part in (place.imag, place.real))
        pixels[first:] = chart[rows, columns].repeat(8, axis=1)[:, : self.width]
        for ship in range(world["rules"]["ship_count"][0]):
            if world["afloat"][0] >> ship & 1 and (spot := self.project(ship_pose(world, ship, offset_s)[0], 0)):
                x, y, size = int(spot[0]), int(spot[1]), int(5 * focal / spot[2])
                box = np.s_[max(y - 3 * size, 0) : max(y, 0), max(x - size, 0) : max(x + size, 0)]
                pixels[box] = 0xFFF5EBD7 if ship == followed else 0xFFD03028
        return pixels

    def project(self, position_m: complex, height_m: float) -> tuple[float, float, float] | None:
        """The column, row and distance ahead of a point in the last frame, or None if it is behind the camera."""
        camera = self._camera
        seen_m = (position_m - camera.position_m) * camera.facing.conjugate()
        if seen_m.real < 1:
            return None
        scale = camera.zoom * self.height / seen_m.real
        row = camera.horizon * self.height + (camera.height_m - height_m) * scale
        return self.width / 2 - seen_m.imag * scale, row, seen_m.real
