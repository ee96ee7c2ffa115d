"""Puts ships on the stage, with their wakes and the smoke of their damage."""

import math

from navalrogue.kernels.bits import has
from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.vectors import clamp, direction, dot, from_angle, length, relative, scaled
from navalrogue.render.actors import Actor, placed
from navalrogue.render.colour import GLOWING, mixed
from navalrogue.render.ground import chance
from navalrogue.render.mesh import Kind, Models
from navalrogue.render.shipyard import BEAM_M, LENGTH_M
from navalrogue.render.stage import Stage, add_actor, add_puff, add_streak, add_stroke, in_view
from navalrogue.render.tracks import FIX_S, FIXES, Fix, Track, fix_number
from navalrogue.state import PLAYER, TICK_S, Role, Ship, World

SINKING_S = 7.0

_WAKE_S = (FIXES - 2) * FIX_S
_SMOKING, _BURNING = 0.45, 0.7  # shares of damage
_PLUME_PUFFS, _PLUME_S = 20, 3.2


@fast_kernel
def livery_of(ship: Ship) -> int:
    if ship.team == PLAYER:
        return Kind.PLAYER.value
    if ship.role == Role.FLAGSHIP:
        return Kind.FLAGSHIP.value
    return Kind.ESCORT.value if ship.role == Role.ESCORT else Kind.ENEMY.value


@fast_kernel
def visibility(world: World, stage: Stage, position_m: complex) -> float:
    """Ships and crates come out of the haze just beyond the range of sight."""
    return clamp(6.5 - 5 * length(position_m - stage.lens.subject_m) / world.rules.sailing.sight_m, 0.0, 1.0)


@fast_kernel
def trim(actor: Actor, world: World, ship: Ship, heading: complex) -> None:
    """Size a ship's model, and set its sails to the wind."""
    sailing, wind_mps = world.rules.sailing, relative(world.wind_mps, heading)
    actor.scale = sailing.hull_length_m / LENGTH_M
    actor.breadth = sailing.hull_beam_m / BEAM_M / actor.scale
    actor.sail = ship.sail
    actor.damage = 1 - ship.durability / ship.max_durability
    actor.downwind = direction(wind_mps)
    actor.brace = from_angle(0.6 * actor.downwind.imag)
    actor.sheet = from_angle(-clamp(4 * actor.downwind.imag, -1.0, 1.0) * (0.6 + 0.3 * actor.downwind.real))
    actor.billow = complex(
        clamp(dot(wind_mps, actor.brace) / 4 + 0.2, -0.35, 1.0), clamp(wind_mps.imag / 4, -1.0, 1.0)
    )


@fast_kernel
def _ride(actor: Actor, world: World, track: Track, sway_s: float, sunk_s: float) -> None:
    """It heels to leeward and out of a turn, rolls with the swell, and sinks by the stern."""
    pressed = 0.016 * actor.sail * relative(world.wind_mps, track.now.heading).imag
    heel_rad = clamp(pressed - 0.018 * track.turning_radps * track.now.speed_mps, -0.2, 0.2)
    list_rad = 0.07 * actor.damage * actor.damage + 0.08 * sunk_s
    actor.heel = from_angle(heel_rad + list_rad + 0.025 * math.sin(1.1 * sway_s))
    actor.pitch = from_angle(0.018 * math.sin(1.5 * sway_s + 1) + 0.11 * sunk_s)
    actor.up_m = actor.scale * (0.18 * math.sin(1.3 * sway_s) - 0.6 * actor.damage - 0.5 * sunk_s * sunk_s)


@fast_kernel
def add_ropes(stage: Stage, models: Models, actor: Actor) -> None:
    span = models.spans[actor.kind]
    for index in range(span.first_rope, span.end_rope):
        rope = models.ropes[index]
        start = placed(actor, rope.ends[0], rope.rig, rope.mast_m, stage.lens.time_s)
        end = placed(actor, rope.ends[1], rope.rig, rope.mast_m, stage.lens.time_s)
        add_stroke(stage, start, end, rope.width_m * actor.scale, rope.colour, actor.opacity)


@fast_kernel
def _churn(fix: Fix, age_s: float, life_s: float) -> float:
    return clamp(fix.speed_mps / 9, 0.0, 1.1) * clamp(1 - age_s / life_s, 0.0, 1.0)


@fast_kernel
def _add_wake(stage: Stage, track: Track, size: float, opacity: float) -> None:
    """Churned water from the stern, and a wave that spreads from each bow."""
    newer, newer_s, latest = track.now, 0.0, fix_number(track.time_s)
    for number in range(latest, latest - FIXES + 1, -1):
        older, older_s = track.fixes[number % FIXES], track.time_s - number * FIX_S
        start_m = newer.position_m - scaled(newer.heading, 9 * size)
        end_m = older.position_m - scaled(older.heading, 9 * size)
        start, end = _churn(newer, newer_s, _WAKE_S), _churn(older, older_s, _WAKE_S)
        add_streak(
            stage,
            start_m,
            end_m,
            (3.8 + 0.45 * older_s) * size,
            0.72 * opacity * start * start,
            0.72 * opacity * end * end,
        )
        for side in (-1.0, 1.0):
            start_m = newer.position_m + newer.heading * complex(9.5 * size, side * size * (2.6 + 2.4 * newer_s))
            end_m = older.position_m + older.heading * complex(9.5 * size, side * size * (2.6 + 2.4 * older_s))
            add_streak(
                stage, start_m, end_m, (1.5 + 0.2 * older_s) * size, 0.68 * opacity * start, 0.68 * opacity * end
            )
        newer, newer_s = older, older_s


@fast_kernel
def _add_plume(stage: Stage, world: World, track: Track, actor: Actor, seed: int, strength: float) -> None:
    drift_mps = scaled(world.wind_mps, 0.5) - scaled(track.now.heading, 0.6 * track.now.speed_mps)
    for puff in range(_PLUME_PUFFS):
        cycles = track.time_s / _PLUME_S + puff / _PLUME_PUFFS + 1
        age, luck = cycles - int(cycles), chance(seed, puff, int(cycles))
        source_m = track.now.position_m + track.now.heading * complex(
            (7 * (puff % 2) - 3) * actor.scale, 3 * luck - 1.5
        )
        place_m, up_m = source_m + scaled(drift_mps, age * age * _PLUME_S), (4 + 19 * age) * actor.scale
        opacity = strength * min(8 * age, 1.0) * (1 - age) * (1.8 * actor.damage - 0.55)
        add_puff(
            stage,
            place_m,
            up_m,
            (0.9 + (2.2 + luck) * age) * actor.scale,
            mixed(0x38343A, 0x8E8C94, age),
            opacity,
            0.25 - 0.15 * age,
        )
        if actor.damage > _BURNING:
            flame = 4 * age - int(4 * age)
            colour, radius_m = GLOWING | mixed(0xFFE070, 0xF0501C, flame), 1.9 * (1 - 0.7 * flame) * actor.scale
            add_puff(
                stage,
                source_m,
                actor.up_m + (4 + 4 * flame) * actor.scale,
                radius_m,
                colour,
                strength * min(6 * flame, 1.0),
                0.15,
            )


@fast_kernel
def _sunk_s(stage: Stage, world: World, index: int) -> float:
    return 0.0 if has(world.afloat, index) else max(stage.lens.time_s - world.ships[index].hit_tick * TICK_S, 0.0)


@fast_kernel
def ship_opacity(stage: Stage, world: World, index: int) -> float:
    """Zero for one that is out of the picture, or under the sea."""
    position_m, reach_m = stage.tracks[index].now.position_m, 6 * world.rules.sailing.hull_length_m
    shows = _sunk_s(stage, world, index) <= SINKING_S and in_view(stage.lens, position_m, reach_m)
    return visibility(world, stage, position_m) if shows else 0.0


@fast_kernel
def add_ship(stage: Stage, world: World, models: Models, index: int, kind: int, opacity: float) -> Actor:
    ship, track, time_s = world.ships[index], stage.tracks[index], stage.lens.time_s
    position_m, heading, struck_s = track.now.position_m, track.now.heading, time_s - ship.hit_tick * TICK_S
    actor, sunk_s = add_actor(stage, kind, position_m, 0.0, heading), _sunk_s(stage, world, index)
    trim(actor, world, ship, heading)
    _ride(actor, world, track, time_s + 2.3 * index, sunk_s)
    actor.opacity, actor.casts_shadow = opacity, actor.seen_m.real < 250
    actor.flash = clamp(0.4 - 2 * abs(struck_s), 0.0, 1.0)
    add_ropes(stage, models, actor)
    _add_wake(stage, track, actor.scale, opacity)
    keel_m, afloat = scaled(heading, 7.5 * actor.scale), opacity * (1 - sunk_s / SINKING_S)
    add_streak(stage, position_m - keel_m, position_m + keel_m, 5.2 * actor.scale * actor.breadth, afloat, afloat)
    if actor.damage > _SMOKING:
        _add_plume(stage, world, track, actor, index, opacity * clamp(2 - 0.6 * sunk_s, 0.0, 1.0))
    return actor


@fast_kernel
def add_ships(stage: Stage, world: World, models: Models) -> None:
    for index in range(world.rules.ship_count):
        opacity = ship_opacity(stage, world, index)
        if opacity > 0:
            add_ship(stage, world, models, index, livery_of(world.ships[index]), opacity)
