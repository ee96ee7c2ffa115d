"""Owns the buffers of a picture, and runs the passes that draw it."""

import cmath
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from navalrogue.batch.threads import MAX_THREADS, run_shares
from navalrogue.errors import NavalRogueError, is_number, whole_number
from navalrogue.expedition_state import MAX_SHELLS
from navalrogue.kernels.jit import entry
from navalrogue.kernels.records import Records, dtype_of, named, zeros
from navalrogue.render.camera import Camera
from navalrogue.render.canvas import NEAR_M, Colours, make_canvas
from navalrogue.render.clouds import cloud_panorama, storm_clouds
from navalrogue.render.expedition.air import Air
from navalrogue.render.expedition.landmarks import expedition_models
from navalrogue.render.expedition.watch import Watch
from navalrogue.render.expedition_passes import paint_air, set_expedition
from navalrogue.render.finish import draw_marks, finish
from navalrogue.render.ground import paint_chart
from navalrogue.render.lanes import LANES, load, store_rgb
from navalrogue.render.models import voyage_models
from navalrogue.render.scenery import Scenery
from navalrogue.render.sky import MAX_WIDTH
from navalrogue.render.solids import paint_solids
from navalrogue.render.stage import Stage
from navalrogue.render.staging import bake, set_stage
from navalrogue.settings import MAX_PORTS, MAX_SHIPS
from navalrogue.settings.systems import MAX_CLOUDS, MAX_ROCKS
from navalrogue.state import MAX_BALLS, NOBODY, PLAYER, Cell, World

BRIGHTNESS = 0.5

_STRIPS_PER_THREAD = 3  # of solids; more would repeat too much work on the models that lie across them
_LIMITS = {
    "ball_count": (0, MAX_BALLS),
    "floating": (0, 2**MAX_SHIPS - 1),
    "rules.ship_count": (0, MAX_SHIPS),
    "rules.ports.count": (0, MAX_PORTS),
    "rules.guns.balls": (0, MAX_BALLS),
    "rules.terrain.cell_m": (2, 1000),
    "rules.expedition.weather.squalls": (0, MAX_CLOUDS),
    "rules.expedition.weather.fogs": (0, MAX_CLOUDS),
    "expedition.shell_count": (0, MAX_SHELLS),
    "expedition.rock_count": (0, MAX_ROCKS),
}


@entry
def _split(pixels: Colours, octets: NDArray[np.uint8]) -> None:
    whole = len(pixels) // LANES * LANES
    for index in range(0, whole, LANES):
        store_rgb(octets, 3 * index, load(pixels, index))
    for index in range(3 * whole, len(octets)):
        octets[index] = pixels[index // 3] >> 16 - 8 * (index % 3) & 255


def to_rgb(pixels: Colours) -> NDArray[np.uint8]:
    """A new array of rows, columns and three channels."""
    rgb = np.empty((*pixels.shape, 3), np.uint8)
    _split(np.ascontiguousarray(pixels, np.uint32).reshape(-1), rgb.reshape(-1))
    return rgb


def _size_cells(world: Records, cells: Records) -> int:
    """Kernels do not check bounds, so this checks whatever they index by: a replay's record may hold anything."""
    if world.shape != (1,) or world.dtype != dtype_of(World):
        raise NavalRogueError("world must be an array of one World record")
    for path, (low, high) in _LIMITS.items():
        column = world
        for name in path.split("."):
            column = column[name]
        if not low <= (value := column[0]) <= high:
            raise NavalRogueError(f"a world whose {path} is {value} cannot be drawn")
    size = int(world["rules"]["terrain"]["size_cells"][0])
    if cells.ndim != 2 or cells.dtype != dtype_of(Cell) or not 0 < size <= min(cells.shape):
        raise NavalRogueError(f"a world of {size} cells cannot be drawn from cells of shape {cells.shape}")
    return size


def chart_picture(world: Records, cells: Records) -> Colours:
    """The chart from above, north up, one pixel to a cell."""
    pixels = np.empty((_size_cells(world, cells),) * 2, np.uint32)
    paint_chart(world, cells, pixels)
    return pixels


def _checked(camera: Camera) -> Camera:
    position_m, height_m, facing, horizon, zoom, subject_m = camera
    if not all(abs(part) < 1e6 for part in camera) or min(height_m, zoom, abs(facing), subject_m.real) <= 0:
        raise NavalRogueError(
            f"a camera needs finite figures, a direction, and a height, zoom and subject above 0: {camera}"
        )
    facing = cmath.rect(1.0, cmath.phase(facing))
    return Camera(complex(position_m), float(height_m), facing, float(horizon), float(zoom), complex(subject_m))


def _paint_waiting_strips(waiting: Iterator[int], strips: int, *scene: Any) -> int:
    """The threads share `waiting`, so one that draws open sea goes on to help with the land."""
    for number in waiting:
        paint_solids(number, strips, *scene)
    return 0


class Renderer:
    """Draws any world at one size. It keeps the scenery of the last level that it drew."""

    def __init__(self, width: int, height: int, threads: int = 1) -> None:
        self.threads = whole_number("threads", threads, 1, MAX_THREADS)
        self._stage, self._scenery = zeros(Stage, 1), zeros(Scenery, 1)
        self._air, self._watch = zeros(Air, 1), zeros(Watch, 1)
        self._lens = named(self._stage)[0].lens
        self._lines = np.zeros((self.threads, MAX_WIDTH), np.uint32)
        self._level: tuple[Any, ...] = ()
        self.resize(width, height)

    def resize(self, width: int, height: int) -> None:
        self.width = whole_number("width", width, 1, MAX_WIDTH)
        self.height = whole_number("height", height, 1, MAX_WIDTH)
        self._canvas = make_canvas(self._lens, self.width, self.height)

    def _notice_level(self, world: Records, cells: Records) -> None:
        size, terrain = _size_cells(world, cells), world["rules"]["terrain"][0]
        soundings = cells["cubes"][: size : size // 48 + 1, : size : size // 48 + 1]
        ports_m = world["ports"]["position_m"][0, : world["rules"]["ports"]["count"][0]]
        climate = world["rules"]["expedition"]["biomes"][0].item(), world["expedition"]["climate_key"][0]
        rocks_m = world["expedition"]["rocks_m"][0, : world["expedition"]["rock_count"][0]]
        level = (
            world["level"][0],
            terrain.item(),
            climate,
            *(part.tobytes() for part in (ports_m, rocks_m, soundings)),
        )
        if level != self._level:
            self._level = level
            self._scenery["tiles"]["progress"] = self._stage["tracks"]["known"] = self._watch["known"] = 0

    def _finish_waiting_strips(
        self, line: Colours, waiting: Iterator[int], strips: int, clouds: Colours, storms: Colours | None
    ) -> int:
        for number in waiting:
            finish(number, strips, line, self._stage, self._scenery, self._canvas, clouds)
            if storms is not None:
                paint_air(number, strips, self._stage, self._air, self._canvas, storms)
            draw_marks(number, strips, self._stage, self._canvas)
        return 0

    def draw(
        self,
        world: Records,
        cells: Records,
        camera: Camera,
        offset_s: float = 0.0,
        followed: int = PLAYER,
        brightness: float = BRIGHTNESS,
    ) -> Colours:
        """Rows of 0xFFRRGGBB, in an array that the next frame reuses.

        `offset_s` is the time since the record's tick. Down to minus one tick it goes back through that tick;
        above zero, ships lie still while the sea and the smoke go on. The guns of `followed` show their aim.
        An expedition shows what that ship has sighted, or for NOBODY the player's. `brightness`, from 0 to 1, is
        that of its night and foul weather.
        """
        self._notice_level(world, cells)
        followed = whole_number("followed", followed, NOBODY, MAX_SHIPS - 1)
        if not -1 <= offset_s < 1e9:
            raise NavalRogueError(f"offset_s must be a time from -1 s up, not {offset_s!r}")
        if not is_number(brightness, 0, 1):
            raise NavalRogueError(f"brightness must be a number from 0 to 1, not {brightness!r:.80}")
        scene, extended = (self._stage, self._scenery), bool(world["rules"]["extended"][0])
        models = expedition_models() if extended else voyage_models()
        bake(*scene, world, cells, _checked(camera))
        set_stage(*scene, world, models, float(offset_s), followed)
        if extended:
            seen = max(followed, PLAYER), float(offset_s), float(brightness)
            set_expedition(self._stage, self._air, self._watch, world, models, cloud_panorama(), *seen)
        strips = 1 if self.threads == 1 else _STRIPS_PER_THREAD * self.threads
        waiting = [(iter(range(strips)), strips)] * self.threads
        run_shares(_paint_waiting_strips, waiting, *scene, self._canvas, models)
        strips, storms = (strips, storm_clouds()) if extended else (self.threads, None)  # weather is uneven work
        lines = [(line,) for line in self._lines]
        run_shares(self._finish_waiting_strips, lines, iter(range(strips)), strips, cloud_panorama(), storms)
        return np.ascontiguousarray(self._canvas.pixels.reshape(self.height, -1)[:, : self.width])

    def project(self, position_m: complex, height_m: float) -> tuple[float, float, float] | None:
        """The column, row and distance ahead of a point in the last frame, or None if it is behind the camera."""
        lens = self._stage["lens"][0]
        seen_m = complex((position_m - lens["position_m"]) * lens["facing"].conjugate())
        if seen_m.real < NEAR_M:
            return None
        scale = lens["focal"] / seen_m.real
        row = lens["horizon"] + (lens["height_m"] - height_m) * scale
        return float(lens["centre"] - seen_m.imag * scale), float(row), seen_m.real
