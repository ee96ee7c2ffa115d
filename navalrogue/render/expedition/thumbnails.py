"""What an expedition adds to both pixel observations: stains on the ground, bearings and lamps."""

import numpy as np

from navalrogue.expedition_state import ALL_KEYS, REFITS, SiteKind
from navalrogue.kernels.bits import members
from navalrogue.kernels.jit import expedition_kernel, fast_kernel
from navalrogue.render.actors import shows_in
from navalrogue.render.canvas import NEAR_M, Canvas, Lens, Numbers, Strip, on_screen, row_start, seen_from
from navalrogue.render.colour import average, faded
from navalrogue.render.expedition.places import BIOME_COLOURS
from navalrogue.render.lanes import LANES, centres, load, store, where
from navalrogue.render.thumbnails import CENTRE, PIXEL_M, SCENE_ROWS, SIZE, VIEW_M, pointer_tables
from navalrogue.rules.expedition.sites import known_sites, site_radius_m
from navalrogue.rules.expedition.storm import closed_share
from navalrogue.senses.expedition_features import ABILITY_NAMES, SHOT_NAMES
from navalrogue.senses.features import FEATURE_INDEX
from navalrogue.senses.sightings import is_in_range
from navalrogue.settings.content import Biome
from navalrogue.settings.stock import SHOTS
from navalrogue.state import PLAYER, World

BARRIER, ERRAND, WAY_TO_KEY = 0xC040FF, 0x58B8FF, 0x00FF60
SITE_COLOURS = np.array([0xFF0080, 0x001050, 0xC08040, 0xFFFFB0])  # by SiteKind
NEXT_KEY = FEATURE_INDEX["keys.next.known"]

_STORM, _SQUALL, _FOG, _BLAST = 0x180818, 0x506060, 0xFFFFFF, 0xFF2818
_BEACONS = np.array(BIOME_COLOURS)

BEARINGS, BEARING_SCALES_M = pointer_tables(
    {
        **{f"sites.{kind.name.lower()}": SITE_COLOURS[kind] for kind in SiteKind if kind != SiteKind.MINE},
        "storm.eye": 0x000000,
        "keys.barrier": BARRIER,
        "contract.goal": ERRAND,
        **{f"keys.beacons.{Biome(biome).name.lower()}": colour for biome, colour in enumerate(BIOME_COLOURS)},
    }
)

# The lamps down each side of the picture. A figure below zero lights its lamp in the opposite colour.
_LAMP_ROWS, _LAMP_COLUMNS = 2, 3
_CONDITION = ("speed_change", "reload_change", "burning", "acting_s")
_LEFT = {
    **{f"kit.stock.{name}": 0xFFC040 for name in SHOT_NAMES},
    **{f"kit.loaded.{name}": 0xFFFFFF for name in SHOT_NAMES},
    **{f"kit.charges.{name}": 0x40C0FF for name in ABILITY_NAMES},
    **{f"foes.0.resists.{name}": 0xFF40FF for name in SHOTS},
}
_RIGHT = {
    **{f"kit.{name}": 0x40FFA0 for name in ("energy", *_CONDITION, "can_restock", "can_refit")},
    **{f"kit.refits.{refit.name.lower()}": 0x40FFA0 for refit in REFITS},
    **{f"foes.0.{name}": 0xFF6040 for name in (*_CONDITION, "nerve", "reach_m")},
    **{f"keys.{name}": 0xFFE020 for name in ("left", "held", "in_zone")},
    **{f"weather.{name}": 0xA0C0FF for name in ("sight", "darkness", "gust")},
    **{f"storm.{name}": 0xFF40FF for name in ("closed", "calm_m", "lull")},
    **{f"contract.{name}": ERRAND for name in ("left_s", "offer_gold")},
    "shell.fall_s": _BLAST,
}
_LAMPS = np.array(
    [
        (FEATURE_INDEX[name], SCENE_ROWS - _LAMP_ROWS * (len(side) - place), left, colour)
        for left, side in ((0, _LEFT), (SIZE - _LAMP_COLUMNS, _RIGHT))
        for place, (name, colour) in enumerate(side.items())
    ]
)


@fast_kernel
def _rows_over(lens: Lens, overhead: bool, seen_m: complex, radius_m: float) -> range:
    """Those in which the sea may be within a circle."""
    if overhead:
        top = CENTRE.imag - (seen_m.real + radius_m) / PIXEL_M
        bottom = CENTRE.imag - (seen_m.real - radius_m) / PIXEL_M
        shows = abs(seen_m.imag) - radius_m < CENTRE.real * PIXEL_M
    else:
        top = on_screen(lens, complex(max(seen_m.real + radius_m, NEAR_M)), 0.0).imag
        bottom = on_screen(lens, complex(max(seen_m.real - radius_m, NEAR_M)), 0.0).imag
        shows = seen_m.real - radius_m < VIEW_M and shows_in(lens, Strip(0, SIZE), seen_m, radius_m)
    return range(max(int(top), 0), min(int(bottom + 1), SCENE_ROWS) if shows else 0)


@fast_kernel
def _stain(canvas: Canvas, lens: Lens, overhead: bool, centre_m: complex, radius_m: float, colour: int) -> None:
    """The ground within a circle, or with a radius below zero the ground outside it."""
    seen_m = seen_from(lens, centre_m)
    for row in _rows_over(lens, overhead, seen_m, radius_m) if radius_m > 0 else range(SCENE_ROWS):
        ahead_m = centres() * 0.0 + (CENTRE.imag - row - 0.5) * PIXEL_M
        for column in range(0, SIZE, LANES):
            index, pixel_m = row_start(lens.stride, row) + column, centres() * 0.0 + PIXEL_M
            if not overhead:
                ahead_m = 1.0 / load(canvas.nearness, index)
                pixel_m = ahead_m * (1 / lens.focal)
            along_m, across_m = ahead_m - seen_m.real, (CENTRE.real - column - centres()) * pixel_m - seen_m.imag
            inside = (radius_m * radius_m - along_m * along_m - across_m * across_m) * radius_m > 0.0
            under = load(canvas.solids, index)
            store(canvas.solids, index, where(inside & (ahead_m < VIEW_M - 1), average(under, colour), under))


@expedition_kernel
def stain_ground(world: World, canvas: Canvas, lens: Lens, overhead: bool) -> None:
    """Overhead, the lens is at the ship. Otherwise the ground's nearness is in the canvas."""
    systems, expedition = world.rules.expedition, world.expedition
    if systems.storm.on and closed_share(world) > 0:
        _stain(canvas, lens, overhead, expedition.eye_m, -expedition.eye_radius_m, _STORM)
    for cloud in range(systems.weather.squalls):
        _stain(canvas, lens, overhead, expedition.squalls_m[cloud], systems.weather.squall_m, _SQUALL)
    for cloud in range(systems.weather.fogs):
        _stain(canvas, lens, overhead, expedition.fogs_m[cloud], systems.weather.fog_m, _FOG)
    if expedition.barred:
        _stain(canvas, lens, overhead, expedition.lagoon_m, systems.keys.lagoon_m, BARRIER)
        for number in members(ALL_KEYS & ~expedition.keys):
            _stain(
                canvas, lens, overhead, expedition.beacons[number].position_m, systems.keys.zone_m, _BEACONS[number]
            )
    for index in members(known_sites(world, world.ships[PLAYER])):
        site = expedition.sites[index]
        _stain(canvas, lens, overhead, site.position_m, site_radius_m(world, site), SITE_COLOURS[site.kind])
    for index in range(expedition.shell_count):
        shell = expedition.shells[index]
        if world.ships[shell.shooter].team != PLAYER and is_in_range(world, world.ships[PLAYER], shell.target_m):
            _stain(canvas, lens, overhead, shell.target_m, systems.abilities[shell.ability].blast_m, _BLAST)


@expedition_kernel
def light_lamps(world: World, canvas: Canvas, lens: Lens, features: Numbers) -> None:
    for lamp in range(len(_LAMPS) if world.rules.extended else 0):
        figure, colour = features[_LAMPS[lamp, 0]], _LAMPS[lamp, 3]
        colour = faded(colour if figure > 0 else colour ^ 0xFFFFFF, int(256 * abs(figure)))
        for row in range(_LAMPS[lamp, 1], _LAMPS[lamp, 1] + _LAMP_ROWS):
            for column in range(_LAMP_COLUMNS):
                canvas.solids[row_start(lens.stride, row) + _LAMPS[lamp, 2] + column] = colour
