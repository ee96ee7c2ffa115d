"""An expedition's shot and shells, and the effects of its events."""

import math

import numpy as np

from navalrogue.expedition_state import BEACONS, Shell
from navalrogue.kernels.bits import bit, members
from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.vectors import clamp, from_angle, length, scaled
from navalrogue.render.colour import GLOWING, mixed
from navalrogue.render.effects import (
    FIRE,
    GOLD,
    IRON,
    LONGEST_S,
    SMOKE,
    SMOKE_S,
    SPARK,
    SPLASH_S,
    SPRAY,
    add_burst,
    add_event,
    add_flash,
    add_foam,
    add_gunsmoke,
    add_trail,
    ball_at,
)
from navalrogue.render.expedition.air import Air, add_lamp
from navalrogue.render.expedition.places import DANGER, FLAMES, add_arc
from navalrogue.render.expedition.ships import SHIELD
from navalrogue.render.expedition.watch import Watch, is_hidden
from navalrogue.render.ground import chance
from navalrogue.render.props import add_beam, add_dashes
from navalrogue.render.stage import Stage, add_puff, add_stroke, point_at
from navalrogue.senses.sightings import is_in_range
from navalrogue.settings import MAX_SHIPS
from navalrogue.settings.content import MAX_ABILITIES, MAX_EFFECTS, MAX_SHOTS
from navalrogue.state import MAX_EVENTS, TICK_S, Ball, Event, EventKind, World

_TRAILS = np.array([SMOKE, 0xA8D8FF, 0xFFE8A0, FIRE, 0xFF9CE0, 0xA0FFA8, 0xC8A0FF, 0x70F0F0])  # by the shot's row
_MOST_DIRECTIONS = 16


@fast_kernel
def _add_ball(stage: Stage, world: World, ball: Ball, seed: int, offset_s: float) -> None:
    """Shot that burns is alight, shot that slows is two balls on a chain, and shot that fells the crew is many."""
    position_m, up_m = ball_at(world, ball, offset_s)
    systems, row = world.rules.expedition, ball.shot % MAX_SHOTS
    radius_m, pieces, burns = add_trail(stage, world, ball, offset_s, _TRAILS[row]), 1, False
    for number in members(systems.shots[row].effects & bit(MAX_EFFECTS) - 1):
        effect = systems.effects[number]
        pieces = 2 if effect.speed < 0 or effect.turning < 0 else 5 if effect.reload > 0 else pieces
        burns = burns or effect.damage_per_s > 0
    if burns:
        add_puff(stage, position_m, up_m, 3.4 * radius_m, GLOWING | 0xFF6018, 0.9, 0.0)
    middle, spin_rad = point_at(stage.lens, position_m, up_m), 16 * stage.lens.time_s * (pieces == 2) + seed
    for piece in range(pieces):
        offset_m = scaled(from_angle(spin_rad + math.tau * piece / pieces), 2.2 * radius_m * (pieces > 1))
        place_m, size_m = position_m + stage.lens.facing * complex(0.0, offset_m.real), radius_m / pieces**0.4
        add_puff(stage, place_m, up_m + offset_m.imag, size_m, SPARK if burns else IRON, 1.0, 0.3 if burns else 1.0)
        if pieces == 2:
            add_stroke(
                stage, middle, point_at(stage.lens, place_m, up_m + offset_m.imag), 0.4 * radius_m, IRON, 1.0
            )


@fast_kernel
def _shell_at(shell: Shell, share: float) -> tuple[complex, float]:
    run_m = shell.target_m - shell.start_m
    return shell.start_m + scaled(run_m, share), 8 * (1 - share) + (60 + 0.6 * length(run_m)) * share * (1 - share)


@fast_kernel
def _add_shell(stage: Stage, world: World, watch: Watch, shell: Shell) -> None:
    """A ring marks its blast, red for a foe's, and another closes on the spot as it falls."""
    share = clamp(
        (stage.lens.time_s / TICK_S - shell.fired_tick) / max(shell.land_tick - shell.fired_tick, 1), 0.0, 1.0
    )
    if share == 1 or not is_in_range(world, world.ships[watch.seat], shell.target_m):
        return
    colour = GOLD if world.ships[shell.shooter % MAX_SHIPS].team == world.ships[watch.seat].team else DANGER
    blast_m = world.rules.expedition.abilities[shell.ability % MAX_ABILITIES].blast_m
    add_arc(stage, shell.target_m, blast_m, 1.0, colour, 0.95)
    add_dashes(stage, shell.target_m, blast_m * (1 - share), colour, 0.9)
    for step in range(12, 0, -1):
        place_m, up_m = _shell_at(shell, max(share - 0.014 * step, 0.0))
        add_puff(
            stage,
            place_m,
            up_m,
            0.9 + 0.09 * step,
            mixed(FIRE, 0xB0ACB0, min(step / 4, 1.0)),
            0.9 - 0.07 * step,
            0.1,
        )
    place_m, up_m = _shell_at(shell, share)
    add_puff(stage, place_m, up_m, 1.4, IRON, 1.0, 1.0)


@fast_kernel
def add_missiles(stage: Stage, world: World, watch: Watch, offset_s: float) -> None:
    for index in range(world.ball_count):
        position_m, up_m = ball_at(world, world.balls[index], offset_s)
        if up_m >= 0 and not is_hidden(world, watch.seat, position_m, True):
            _add_ball(stage, world, world.balls[index], index, offset_s)
    for index in range(world.expedition.shell_count):
        _add_shell(stage, world, watch, world.expedition.shells[index])


@fast_kernel
def _add_geyser(stage: Stage, event: Event, seed: int, radius_m: float, age_s: float) -> None:
    """A crown of water thrown up round a point."""
    age = age_s / (1.3 * SPLASH_S)
    add_foam(stage, event, 0.8 * radius_m, age_s / 5)
    for puff in range(48 if age < 1 else 0):
        outward, height = chance(seed, puff // 4, 0), (puff % 4 + 1) / 4
        place_m = event.position_m + scaled(
            from_angle(2.4 * (puff // 4)), radius_m * outward * (0.2 + 0.6 * age * height)
        )
        up_m = (70 - 45 * outward) * height * math.sqrt(age) * (1 - math.sqrt(age)) * (1 + age)
        add_puff(
            stage, place_m, up_m, (3.0 - 1.2 * height) * (0.7 + age), SPRAY, 1.5 * (1 - age), 0.25 - 0.15 * age
        )


@fast_kernel
def _add_ability(stage: Stage, world: World, event: Event, seed: int, age_s: float) -> None:
    ability = world.rules.expedition.abilities[int(clamp(event.amount, 0.0, MAX_ABILITIES - 1))]
    ways, heading = min(ability.directions, _MOST_DIRECTIONS), stage.tracks[event.ship % MAX_SHIPS].now.heading
    for way in range(ways):
        outward = heading * from_angle(math.tau * way / ways)
        muzzle_m = event.position_m + scaled(outward, 0.4 * world.rules.sailing.hull_length_m)
        add_gunsmoke(stage, muzzle_m, 4.0, outward, seed * _MOST_DIRECTIONS + way, age_s)
        add_flash(stage, muzzle_m + scaled(outward, 2.0), 4.0, 3.4, age_s / 0.3)
    if ability.blast_m:
        add_gunsmoke(stage, event.position_m + scaled(heading, 6.0), 11.0, scaled(heading, 0.3), seed, age_s)
        add_flash(stage, event.position_m + scaled(heading, 6.0), 11.0, 5.0, age_s / 0.3)


@fast_kernel
def _add_own_event(stage: Stage, air: Air, world: World, event: Event, seed: int, age_s: float) -> None:
    kind, position_m = event.kind, complex(event.position_m)
    blasts = kind == EventKind.SHELL_BURST or kind == EventKind.MINE
    pays = kind == EventKind.CONTRACT_ENDED or kind == EventKind.WRECK
    if blasts or kind == EventKind.VOLLEY or kind == EventKind.SINKING:
        add_lamp(stage, air, position_m, 6.0, 45.0, FIRE, 2 * (1 - age_s / 0.45))
    if blasts or kind == EventKind.WHIRLPOOL:
        radius_m = clamp(event.amount, 8.0, 80.0) if kind == EventKind.SHELL_BURST else 16.0
        _add_geyser(stage, event, seed, radius_m, age_s)
        add_flash(stage, position_m, 5.0, 0.5 * radius_m * blasts, age_s / 0.45)
    elif kind == EventKind.ABILITY and age_s < SMOKE_S:
        _add_ability(stage, world, event, seed, age_s)
    elif kind == EventKind.PARRY and event.amount > 0:
        add_puff(stage, position_m, 6.0, 14.0, SHIELD, 0.3 * (1 - age_s / 0.4), 0.0)
    elif kind == EventKind.KEY_TAKEN:
        colour = FLAMES[int(clamp(event.amount, 0.0, BEACONS - 1))]
        add_arc(stage, position_m, 8 + 60 * age_s, 1.0, colour, 1 - age_s / 2.5)
        add_beam(stage, position_m, 20.0, 12.0, colour, 2 - age_s)
    elif (kind == EventKind.POWER_UP or (pays and event.amount > 0)) and age_s < SPLASH_S:
        add_burst(stage, event, seed, age_s, GOLD, 0.6, 9 + 24j)


@fast_kernel
def add_seen_events(stage: Stage, air: Air, world: World, watch: Watch) -> None:
    for number in range(max(world.event_count - MAX_EVENTS, 0), world.event_count):
        event = world.events[number % MAX_EVENTS]
        age_s = stage.lens.time_s - event.tick * TICK_S
        if 0 <= age_s < LONGEST_S and not is_hidden(world, watch.seat, event.position_m, False):
            add_event(stage, world, event, number, age_s)
            _add_own_event(stage, air, world, event, number, age_s)
