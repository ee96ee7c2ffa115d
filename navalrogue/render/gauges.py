"""Bars for a frame that has no other display: durability, the guns' readiness, the sails and any energy."""

from navalrogue.kernels.jit import entry, fast_kernel
from navalrogue.kernels.records import Array
from navalrogue.kernels.vectors import clamp
from navalrogue.render.canvas import Colours
from navalrogue.rules.gunnery import reload_left_s, reload_s
from navalrogue.state import PLAYER, World

_TROUGH, _HULL, _GUNS, _SAIL, _ENERGY = 0xFF16283C, 0xFF5CD65C, 0xFFFFC83D, 0xFFF7ECD9, 0xFF58B8FF


@fast_kernel
def _draw_bar(pixels: Colours, line: int, share: float, colour: int) -> None:
    unit = max(len(pixels) // 180, 1)
    top, full = len(pixels) - (8 + 5 * line) * unit, 5 * unit + int(48 * unit * clamp(share, 0.0, 1.0) + 0.5)
    for row in range(max(top, 0), top + 4 * unit):
        for column in range(4 * unit, min(54 * unit, pixels.shape[1])):
            pixels[row, column] = colour if unit <= row - top < 3 * unit and 5 * unit <= column < full else _TROUGH


@entry
def draw_gauges(pixels: Colours, worlds: Array[World]) -> None:
    world, ship, roster = worlds[0], worlds[0].ships[PLAYER], worlds[0].rules.expedition.roster
    _draw_bar(pixels, 0, ship.sail, _SAIL)
    _draw_bar(pixels, 1, 1 - reload_left_s(world, ship) / reload_s(world, ship), _GUNS)
    _draw_bar(pixels, 2, ship.durability / ship.max_durability, _HULL)
    if roster.on:
        _draw_bar(pixels, 3, world.expedition.kits[PLAYER].energy / roster.energy, _ENERGY)
