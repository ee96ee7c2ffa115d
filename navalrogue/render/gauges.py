"""Bars for a frame that has no other display: durability, the guns' readiness, the sails and any energy."""

from navalrogue.kernels.records import Records, named
from navalrogue.render.canvas import Colours
from navalrogue.rules.gunnery import reload_left_s
from navalrogue.state import PLAYER

_TROUGH, _HULL, _GUNS, _SAIL, _ENERGY = 0xFF16283C, 0xFF5CD65C, 0xFFFFC83D, 0xFFF7ECD9, 0xFF58B8FF


def draw_gauges(pixels: Colours, world: Records) -> None:
    record = named(world)[0]
    ship = record.ships[PLAYER]
    loaded = 1 - reload_left_s(record, ship) / record.rules.classes[ship.role].reload_s
    unit = max(len(pixels) // 180, 1)
    bars = [(ship.sail, _SAIL), (loaded, _GUNS), (ship.durability / ship.max_durability, _HULL)]
    if (roster := record.rules.expedition.roster).on:
        bars.append((record.expedition.kits[PLAYER].energy / roster.energy, _ENERGY))
    for line, (share, colour) in enumerate(bars):
        bottom = len(pixels) - (4 + 5 * line) * unit
        trough = pixels[max(bottom - 4 * unit, 0) : max(bottom, 0), 4 * unit : 54 * unit]
        trough[:] = _TROUGH
        trough[unit:-unit, unit : unit + round(48 * unit * max(share, 0))] = colour
