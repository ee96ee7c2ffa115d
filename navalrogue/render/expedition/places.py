"""Puts places on the stage: beacons, the barrier, sites, a contract's goal, and the lights of ports."""

import math

import numpy as np

from navalrogue.expedition_state import BEACONS, MAX_SITES, SiteKind
from navalrogue.kernels.bits import has
from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.vectors import clamp, direction, from_angle, length, relative, scaled
from navalrogue.render.colour import GLOWING, mixed
from navalrogue.render.effects import GOLD
from navalrogue.render.expedition.air import Air, add_lamp
from navalrogue.render.expedition.landmarks import BRAZIER_M, PILLAR_M, Landmark
from navalrogue.render.expedition.watch import Watch, is_hidden
from navalrogue.render.fleet import add_ropes, visibility
from navalrogue.render.ground import chance
from navalrogue.render.mesh import Models
from navalrogue.render.models import LANTERN_M
from navalrogue.render.props import add_beam, add_dashes, add_floating
from navalrogue.render.stage import Stage, add_actor, add_puff, add_streak, add_stroke, in_view, point_at
from navalrogue.rules.expedition.sites import site_radius_m
from navalrogue.settings import MAX_SHIPS
from navalrogue.settings.content import MAX_CONTRACTS, Errand
from navalrogue.state import World

BIOME_COLOURS = 0xFF6A3C, 0x7CE65A, 0x2FE0D0, 0xFFD84A  # of the beacons, in the order of `Biome`
LAMP, DANGER, SPELL, ERRAND, WHITE = (GLOWING | rgb for rgb in (0xFFB450, 0xFF4030, 0xE0A8FF, 0x58B8FF, 0xFFFFFF))

FLAMES = GLOWING | np.array(BIOME_COLOURS)
_PILLARS, _ARC_STEPS = 24, 48
_FARTHEST_M = 1400.0


@fast_kernel
def add_arc(stage: Stage, centre_m: complex, radius_m: float, share: float, colour: int, opacity: float) -> None:
    """A bold ring on the water, or a share of one that runs clockwise from the far side."""
    last = point_at(stage.lens, centre_m + scaled(stage.lens.facing, radius_m), 0.4)
    for step in range(1, math.ceil(_ARC_STEPS * clamp(share, 0.0, 1.0)) + 1):
        spoke = stage.lens.facing * from_angle(-math.tau * min(step / _ARC_STEPS, share))
        point = point_at(stage.lens, centre_m + scaled(spoke, radius_m), 0.4)
        add_stroke(stage, last, point, 0.2 + 0.004 * point[0], colour, opacity)
        last = point


@fast_kernel
def add_flames(stage: Stage, position_m: complex, up_m: float, size_m: float, colour: int, opacity: float) -> None:
    """They burn from a pale heart to this colour."""
    for tongue in range(10):
        cycles = 1.3 * stage.lens.time_s + tongue / 10 + 0.21 * up_m + 9
        age, aside = cycles - int(cycles), from_angle(math.tau * chance(16, tongue, int(cycles)))
        tone = mixed(GLOWING | 0xFFF6C0, colour, min(1.7 * age, 1.0))
        place_m = position_m + scaled(aside, 0.5 * size_m * (1 - age))
        add_puff(
            stage,
            place_m,
            up_m + 2.6 * size_m * age,
            size_m * (1 - 0.75 * age),
            tone,
            opacity * min(6 * age, 1.0),
            0.12,
        )


@fast_kernel
def _add_beacon(stage: Stage, air: Air, world: World, watch: Watch, number: int) -> None:
    """It burns in its biome's colour until it is taken, and then flies the player's flag."""
    position_m = world.expedition.beacons[number].position_m
    colour = FLAMES[number]
    keys = world.rules.expedition.keys
    if length(position_m - stage.lens.position_m) > _FARTHEST_M or not in_view(stage.lens, position_m, keys.zone_m):
        return
    beacon = add_floating(stage, Landmark.BEACON.value, position_m, 1.0)
    beacon.dye, beacon.heel, beacon.casts_shadow = colour & 0xFFFFFF, 1 + 0j, True
    add_streak(stage, position_m, position_m, 8.0, 0.9, 0.9)
    if has(world.expedition.keys, number):
        flag = add_actor(stage, Landmark.FLAG.value, position_m, BRAZIER_M - 1, 1 + 0j)
        flag.dye, flag.downwind = 0x2C74D8, direction(world.wind_mps)
        return
    add_beam(stage, position_m, BRAZIER_M + 4, 7.0, colour, 0.9)
    add_puff(stage, position_m, BRAZIER_M + 3, 11.0, colour, 0.3 + 0.3 * air.lamplight, 0.0)
    add_flames(stage, position_m, BRAZIER_M + 0.5, 3.4, colour, 1.0)
    add_lamp(stage, air, position_m, BRAZIER_M, 62.0, colour, 1.6)
    near = visibility(world, stage, position_m)
    add_dashes(stage, position_m, keys.zone_m, colour, 0.9 * near)
    add_arc(stage, position_m, keys.zone_m, watch.held_s[number] / keys.take_s - 0.002, colour, near)


@fast_kernel
def _add_barrier(stage: Stage, air: Air, world: World, watch: Watch) -> None:
    """Its pillars stand round the haze, and sink when it lifts."""
    lens, centre_m, radius_m = stage.lens, world.expedition.lagoon_m, world.rules.expedition.keys.lagoon_m
    for pillar in range(_PILLARS if length(centre_m - lens.position_m) < _FARTHEST_M + radius_m else 0):
        outward = from_angle(math.tau * pillar / _PILLARS)
        position_m, up_m = centre_m + scaled(outward, radius_m + 3), (PILLAR_M + 6) * (watch.barrier - 1)
        next_m = centre_m + scaled(outward * from_angle(math.tau / _PILLARS), radius_m + 3)
        add_actor(stage, Landmark.PILLAR.value, position_m, up_m, outward)
        add_puff(
            stage, position_m, PILLAR_M + up_m, 8.0, SPELL, 0.6 + 0.2 * math.sin(2 * lens.time_s + pillar), 0.0
        )
        add_streak(stage, position_m, next_m, 3.5, 0.75 * watch.barrier, 0.75 * watch.barrier)
        if length(position_m - lens.position_m) < min(length(centre_m - lens.position_m), 350.0):
            add_lamp(stage, air, position_m, 14.0, 44.0, SPELL, watch.barrier)
        last = point_at(lens, position_m, PILLAR_M + up_m)
        for link in range(1, 9):
            sag_m = 7 * math.sin(math.pi * link / 8) * (1 + 0.2 * math.sin(5 * lens.time_s + 2 * link + pillar))
            point = point_at(lens, position_m + scaled(next_m - position_m, link / 8), PILLAR_M + up_m - sag_m)
            add_stroke(stage, last, point, 0.6, mixed(SPELL, WHITE, 0.5), 0.9 * watch.barrier)
            last = point


@fast_kernel
def _add_whirlpool(stage: Stage, position_m: complex, radius_m: float, opacity: float) -> None:
    actor = add_actor(stage, Landmark.WHIRLPOOL.value, position_m, 0.0, from_angle(-1.3 * stage.lens.time_s))
    actor.scale, actor.opacity, actor.reflects = 1.1 * radius_m, 0.85 * opacity, False
    for arm in range(20):
        spoke_m = scaled(from_angle(math.tau * arm / 20 - 0.9 * stage.lens.time_s), radius_m)
        outer_m = position_m + spoke_m * scaled(from_angle(0.5), 1.1 + 0.2 * (arm % 2))
        add_streak(stage, position_m + scaled(spoke_m, 0.85), outer_m, 3.2, opacity, 0.45 * opacity)


@fast_kernel
def _add_pilot(stage: Stage, air: Air, world: World, models: Models, position_m: complex, opacity: float) -> None:
    actor = add_floating(stage, Landmark.PILOT.value, position_m, opacity)
    actor.scale, actor.heel = 0.55, direction(actor.heel + 1.5)
    actor.downwind = relative(direction(world.wind_mps), actor.heading * stage.lens.facing)
    actor.sheet, actor.billow = from_angle(-0.5 * actor.downwind.imag), complex(0.0, actor.downwind.imag)
    add_ropes(stage, models, actor)
    add_puff(stage, position_m, 15.5, 3.0, LAMP, opacity * air.lamplight, 0.0)
    add_lamp(stage, air, position_m, 9.0, 24.0, LAMP, 1.4 * opacity)


@fast_kernel
def _add_site(stage: Stage, air: Air, world: World, models: Models, index: int, opacity: float) -> None:
    """A ring shows how near a ship must come, or may not."""
    site, time_s = world.expedition.sites[index], stage.lens.time_s
    position_m, radius_m = complex(site.position_m), site_radius_m(world, site)
    if site.kind == SiteKind.WHIRLPOOL:
        _add_whirlpool(stage, position_m, radius_m, opacity)
    elif site.kind == SiteKind.MINE:
        add_floating(stage, Landmark.MINE.value, position_m, opacity)
        add_puff(stage, position_m, 3.8, 2.6, DANGER, opacity * (0.55 + 0.45 * math.sin(5 * time_s + index)), 0.0)
        add_lamp(stage, air, position_m, 5.0, 12.0, DANGER, 1.5 * opacity)
        add_dashes(stage, position_m, radius_m, DANGER, 0.8 * opacity)
    elif site.kind == SiteKind.WRECK:
        actor = add_actor(stage, Landmark.WRECK.value, position_m, -1.6, from_angle(2.4 * index))
        actor.heel, actor.pitch, actor.damage, actor.opacity = from_angle(0.42), from_angle(0.2), 0.8, opacity
        add_ropes(stage, models, actor)
        keel_m = scaled(from_angle(2.4 * index), 9.0)
        add_streak(stage, position_m - keel_m, position_m + keel_m, 7.5, 0.9 * opacity, 0.9 * opacity)
        add_beam(stage, position_m, 5.0, 1.5, GOLD, opacity)
        add_dashes(stage, position_m, radius_m, GOLD, 0.7 * opacity)
    else:
        _add_pilot(stage, air, world, models, position_m, opacity)
        add_dashes(stage, position_m, radius_m, WHITE, 0.7 * opacity)


@fast_kernel
def _add_errand(stage: Stage, world: World, watch: Watch) -> None:
    """A blue beam stands on the goal of the seat's contract; on a bounty, only while that ship is in sight."""
    charter = world.expedition.kits[watch.seat].charter
    if not charter.gold:
        return
    errand, goal_m = world.rules.expedition.contracts[charter.contract % MAX_CONTRACTS].errand, charter.goal_m
    if errand == Errand.BOUNTY:
        mark = charter.mark % MAX_SHIPS
        add_beam(stage, stage.tracks[mark].now.position_m, 28.0, 2.5, ERRAND, 1.4 * watch.ships[mark])
        return
    add_beam(stage, goal_m, 4.0, 4.0, ERRAND, 1.2)
    if errand == Errand.SALVAGE and not is_hidden(world, watch.seat, goal_m, True):
        add_floating(stage, Landmark.SALVAGE.value, goal_m, 1.0)
        add_dashes(stage, goal_m, world.rules.expedition.sites.hail_m, ERRAND, 0.9)


@fast_kernel
def _light_port(stage: Stage, air: Air, position_m: complex, facing: complex) -> None:
    """The lighthouse sweeps the sea, and the town's windows light its streets."""
    add_lamp(stage, air, position_m - scaled(facing, 14.0), 16.0, 58.0, LAMP, 1.1)
    add_puff(stage, position_m, LANTERN_M, 13.0, LAMP, 0.55 * air.lamplight, 0.0)
    add_puff(stage, position_m, LANTERN_M, 3.5, WHITE, air.lamplight, 0.1)
    sweep = from_angle(0.7 * stage.lens.time_s + position_m.real)
    for step in range(1, 22):
        place_m, opacity = position_m + scaled(sweep, 0.16 * (step + 3) ** 2), 0.2 * air.lamplight * (1 - step / 22)
        add_puff(stage, place_m, LANTERN_M, 2 + 0.42 * step, GLOWING | 0xFFF0C0, opacity, 0.0)


@fast_kernel
def add_places(stage: Stage, air: Air, world: World, watch: Watch, models: Models) -> None:
    for number in range(BEACONS if world.rules.expedition.keys.on else 0):
        _add_beacon(stage, air, world, watch, number)
    for index in range(MAX_SITES):
        position_m = world.expedition.sites[index].position_m
        opacity = watch.sites[index] * visibility(world, stage, position_m)
        if opacity > 0 and in_view(stage.lens, position_m, 60.0):
            _add_site(stage, air, world, models, index, opacity)
    for index in range(world.rules.ports.count):
        if length(world.ports[index].position_m - stage.lens.position_m) < _FARTHEST_M:
            _light_port(stage, air, world.ports[index].position_m, world.ports[index].facing)
    for rock in range(world.expedition.rock_count):
        position_m = world.expedition.rocks_m[rock]
        if in_view(stage.lens, position_m, world.rules.terrain.cell_m):
            surf = 1.2 + 0.3 * math.sin(1.1 * stage.lens.time_s + rock)
            add_streak(stage, position_m, position_m, 1.15 * world.rules.terrain.cell_m, surf, surf)
    _add_errand(stage, world, watch)
    if watch.barrier > 0:
        _add_barrier(stage, air, world, watch)
