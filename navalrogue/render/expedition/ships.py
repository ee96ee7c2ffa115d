"""Puts an expedition's ships on the stage, with signs of their nerve, their effects and their abilities.

A sign follows from what an effect or an ability does, not from its name, so the rows that settings add have them.
"""

import math

import numpy as np

from navalrogue.expedition_state import Kit, Nerve
from navalrogue.kernels.bits import bit, has, members
from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import assign
from navalrogue.kernels.vectors import from_angle, scaled
from navalrogue.render.actors import Actor, on_board
from navalrogue.render.colour import GLOWING, lerp, mixed
from navalrogue.render.effects import GOLD, SPRAY
from navalrogue.render.expedition.air import Air, add_lamp
from navalrogue.render.expedition.landmarks import FIRST_SHIP, Landmark
from navalrogue.render.expedition.places import DANGER, LAMP, add_flames
from navalrogue.render.expedition.rigs import ALLY, CASTLES_M, DYES, FIGURES, LENGTHS, SIDE_COUNT
from navalrogue.render.expedition.watch import Watch
from navalrogue.render.fleet import add_ship, livery_of, ship_opacity
from navalrogue.render.ground import chance
from navalrogue.render.mesh import Models
from navalrogue.render.raster import Point
from navalrogue.render.shipyard import RAIL_M
from navalrogue.render.stage import Stage, add_actor, add_puff, add_streak, add_stroke
from navalrogue.settings.content import MAX_ABILITIES, MAX_CLASSES, MAX_EFFECTS
from navalrogue.state import PLAYER, World

SHIELD, MENDING = GLOWING | 0x8CD4FF, GLOWING | 0x70F080

_CROSS, _DOWN, _UP = range(3)
# The two strokes of each, between points given as left + up * 1j.
_SIGNS = np.array([[(-1, 1), (-1j, 1j)], [(0, 1 + 1j), (0, -1 + 1j)], [(0, 1 - 1j), (0, -1 - 1j)]])
_FLEEING, _PRESSING, _OAR, _BLAZE = 0xFFFFFF, 0xFF1810, 0xE8C890, GLOWING | 0xF0501C


@fast_kernel
def side_of(world: World, index: int) -> int:
    ship = world.ships[index]
    return ALLY if ship.team == PLAYER and index != PLAYER else livery_of(ship)


@fast_kernel
def design_of(world: World, row: int) -> int:
    """A class that the settings add is built like the stock class whose figures are nearest to its own."""
    if row < len(FIGURES):
        return row
    vessel, nearest, least = world.rules.expedition.classes[row], 0, 1e18
    figures = vessel.hull, vessel.speed, vessel.turning, vessel.reload, vessel.reach
    for design in range(len(FIGURES)):
        gap = 0.0
        for figure in range(len(figures)):
            gap += abs(figures[figure] - FIGURES[design, figure])
        if gap < least:
            nearest, least = design, gap
    return nearest


@fast_kernel
def _on_chart(stage: Stage, point: Point) -> complex:
    return stage.lens.position_m + stage.lens.facing * complex(point[0], point[1])


@fast_kernel
def _fly_flag(stage: Stage, actor: Actor, stern_m: float, poop_m: float, colour: int) -> None:
    flag, foot = add_actor(stage, 0, 0j, 0.0, 1 + 0j), on_board(actor, complex(stern_m), poop_m)
    assign(flag, actor)
    flag.kind, flag.seen_m, flag.up_m, flag.dye = Landmark.FLAG.value, complex(foot[0], foot[1]), foot[2], colour
    flag.scale, flag.pitch = 1.3 * actor.scale, actor.pitch * from_angle(0.35)


@fast_kernel
def _add_oars(stage: Stage, actor: Actor) -> None:
    stroke = from_angle(9 * stage.lens.time_s)
    for oar in range(12):
        side, ahead_m = 1 - 2 * (oar % 2), 2.6 * (oar // 2) - 7
        lock = on_board(actor, complex(ahead_m, 3.2 * side), 2.8)
        neck = on_board(actor, complex(ahead_m + 2.2 * stroke.real, 9.2 * side), 1.3 - 0.7 * stroke.imag)
        tip = on_board(actor, complex(ahead_m + 3.0 * stroke.real, 11.4 * side), 0.8 - 0.9 * stroke.imag)
        add_stroke(stage, lock, neck, 0.3 * actor.scale, _OAR, actor.opacity)
        add_stroke(stage, neck, tip, 0.7 * actor.scale, _OAR, actor.opacity)
        wash_m = _on_chart(stage, on_board(actor, complex(ahead_m - 7, 11.4 * side), 0.0))
        add_streak(stage, _on_chart(stage, tip), wash_m, 1.8 * actor.scale, actor.opacity, 0.3 * actor.opacity)
        add_puff(stage, _on_chart(stage, tip), 0.8, 0.9 * actor.scale, SPRAY, actor.opacity * stroke.imag, 0.2)


@fast_kernel
def _add_shield(stage: Stage, actor: Actor) -> None:
    """A fence of light round the hull."""
    for post in range(28):
        turn, next_turn = from_angle(math.tau * post / 28), from_angle(math.tau * (post + 1) / 28)
        here_m, next_m = complex(16 * turn.real, 8 * turn.imag), complex(16 * next_turn.real, 8 * next_turn.imag)
        foot, head = on_board(actor, here_m, 0.8), on_board(actor, scaled(here_m, 0.9), 8.5)
        shimmer = actor.opacity * (0.75 + 0.25 * math.sin(12 * stage.lens.time_s + post))
        add_stroke(stage, foot, head, 2.4 * actor.scale, SHIELD, 0.26 * shimmer)
        add_stroke(stage, foot, on_board(actor, next_m, 0.8), 0.35 * actor.scale, SHIELD, shimmer)
        add_stroke(stage, head, on_board(actor, scaled(next_m, 0.9), 8.5), 0.35 * actor.scale, SHIELD, shimmer)


@fast_kernel
def _add_motes(stage: Stage, actor: Actor, colour: int, sign: int) -> None:
    """Little signs in front of the ship, so that its sails do not hide them."""
    for mote in range(6):
        cycles = 0.6 * stage.lens.time_s + mote / 6 + 1
        age, seed = cycles - int(cycles), int(cycles) + 1000 * sign
        place_m = complex(20 * chance(seed, mote, 0) - 10, 11 * chance(seed, mote, 1) - 5.5)
        ahead_m, left_m, up_m = on_board(actor, place_m, 5 + 10 * (1 - age if sign == _DOWN else age))
        nearer = max(1 - 14 * actor.scale / max(ahead_m, 1.0), 0.0)
        size, opacity = nearer * max(actor.scale, 0.009 * ahead_m), 1.6 * actor.opacity * math.sin(math.pi * age)
        middle_m = complex(left_m * nearer, lerp(stage.lens.height_m, up_m, nearer))
        for stroke in range(2):
            start_m, end_m = middle_m + size * _SIGNS[sign, stroke, 0], middle_m + size * _SIGNS[sign, stroke, 1]
            start, end = (nearer * ahead_m, start_m.real, start_m.imag), (nearer * ahead_m, end_m.real, end_m.imag)
            add_stroke(stage, start, end, 0.5 * size, colour, opacity)


@fast_kernel
def _add_blaze(stage: Stage, air: Air, actor: Actor) -> None:
    for seat in range(4):
        point = on_board(actor, complex(5.0 * seat - 8, 2 - 4 * (seat % 2)), (6.5, 4.5, 11.0, 5.0)[seat])
        for puff in range(5):
            cycles = 0.5 * stage.lens.time_s + puff / 5 + seat / 7 + 1
            age = cycles - int(cycles)
            up_m, radius_m = point[2] + (4 + 16 * age) * actor.scale, (1.6 + 2.6 * age) * actor.scale
            opacity = actor.opacity * min(5 * age, 1.0) * (1 - age)
            add_puff(stage, _on_chart(stage, point), up_m, radius_m, mixed(0x282428, 0x706C74, age), opacity, 0.2)
        add_flames(stage, _on_chart(stage, point), point[2], 2.3 * actor.scale, _BLAZE, actor.opacity)
    flicker = 0.8 + 0.2 * math.sin(17 * stage.lens.time_s)
    add_lamp(
        stage,
        air,
        _on_chart(stage, on_board(actor, 0j, 0.0)),
        9.0,
        36 * actor.scale,
        0xFF8830,
        flicker * actor.opacity,
    )


@fast_kernel
def _add_signs(stage: Stage, air: Air, world: World, kit: Kit, actor: Actor) -> None:
    systems = world.rules.expedition
    ability = systems.abilities[kit.ability % MAX_ABILITIES]
    burns = hampered = heartened = False
    mends = kit.acting and ability.repairs > 0
    for row in members(kit.effects & bit(MAX_EFFECTS) - 1):
        effect = systems.effects[row]
        actor.tatter = 1.2 if effect.speed < 0 or effect.turning < 0 else actor.tatter
        burns, mends = burns or effect.damage_per_s > 0, mends or effect.damage_per_s < 0
        hampered = hampered or effect.reload > 0
        heartened = heartened or effect.speed > 0 or effect.turning > 0 or effect.reload < 0
    if burns:
        _add_blaze(stage, air, actor)
    if mends:
        _add_motes(stage, actor, MENDING, _CROSS)
    if hampered:
        _add_motes(stage, actor, DANGER, _DOWN)
    if heartened:
        _add_motes(stage, actor, GOLD, _UP)
    if kit.acting and (ability.speed > 0 or ability.evades):
        _add_oars(stage, actor)
    if kit.acting and ability.absorbs > 0:
        _add_shield(stage, actor)


@fast_kernel
def _hang_lanterns(stage: Stage, air: Air, actor: Actor, stern_m: float, poop_m: float) -> None:
    """They grow with distance, so that a ship which has been sighted stands out from the night."""
    size = max(actor.scale, min(actor.seen_m.real / 110, 2.0))
    for side in (-2.2, 2.2):
        point = on_board(actor, complex(stern_m, side), poop_m + 1.7)
        shine = actor.opacity * air.lamplight
        add_puff(stage, _on_chart(stage, point), point[2], 2.6 * size, LAMP, 0.6 * shine, 0.0)
        add_puff(stage, _on_chart(stage, point), point[2], 0.8 * size, GLOWING | 0xFFF8D8, 2 * shine, 0.1)
    point = on_board(actor, complex(0.5 * stern_m), poop_m + 2)
    add_lamp(
        stage,
        air,
        _on_chart(stage, point),
        point[2],
        27 * actor.scale,
        LAMP,
        0.8 * actor.opacity * size / actor.scale,
    )


@fast_kernel
def _add_ship(stage: Stage, air: Air, world: World, models: Models, index: int, opacity: float) -> None:
    kit = world.expedition.kits[index]
    row = kit.vessel % MAX_CLASSES
    design = design_of(world, row)
    actor = add_ship(stage, world, models, index, FIRST_SHIP + SIDE_COUNT * design + side_of(world, index), opacity)
    actor.dye, stern_m, poop_m = DYES[row], -11.6 * LENGTHS[design], RAIL_M + CASTLES_M[design]
    if has(world.afloat, index):
        _hang_lanterns(stage, air, actor, stern_m, poop_m)
        _add_signs(stage, air, world, kit, actor)
        if kit.nerve != Nerve.STEADY:
            _fly_flag(stage, actor, stern_m, poop_m, _FLEEING if kit.nerve == Nerve.FLEEING else _PRESSING)


@fast_kernel
def add_sighted_ships(stage: Stage, air: Air, world: World, watch: Watch, models: Models) -> None:
    for index in range(world.rules.ship_count):
        opacity = watch.ships[index] * ship_opacity(stage, world, index)
        if opacity > 0:
            _add_ship(stage, air, world, models, index, opacity)
