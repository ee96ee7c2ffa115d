"""Shot, and what comes of it. Each effect is a function of an event and its age."""

import math

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.vectors import clamp, from_angle, scaled
from navalrogue.render.colour import GLOWING, mixed
from navalrogue.render.fleet import SINKING_S, visibility
from navalrogue.render.ground import chance
from navalrogue.render.stage import Stage, add_puff, add_streak, add_stroke, point_at
from navalrogue.render.tracks import FIXES, fix_number
from navalrogue.rules.gunnery import GUN_DECK, launch_mps, range_m
from navalrogue.rules.sailing import port_sign, velocity_mps
from navalrogue.state import MAX_EVENTS, TICK_S, Ball, Event, EventKind, Side, World

SMOKE, SPRAY, SPLINTER, _DUST, IRON = 0xFBF7F4, 0xF8FDFF, 0x8A5A30, 0xD8C29A, 0x2A2A32
FIRE, SPARK, GOLD = GLOWING | 0xFF9A30, GLOWING | 0xFFF4C0, GLOWING | 0xFFD84A
LONGEST_S = SINKING_S + 3  # that any event shows for
_LOADED, _LOADING = GOLD, GLOWING | 0xDCE4EC
SMOKE_S, SPLASH_S, _BURST_S = 3.0, 1.7, 1.1
_GRAVITY_MPS2 = 16.0  # of spray and splinters, which look sluggish under the real one
_ARC_STEPS, _RING_STEPS, _PIECES = 16, 28, 18


@fast_kernel
def add_flash(stage: Stage, position_m: complex, up_m: float, radius_m: float, age: float) -> None:
    if 0 <= age < 1:
        add_puff(stage, position_m, up_m, radius_m * (1.1 + 0.6 * age), FIRE, 1.3 * (1 - age), 0.0)
        add_puff(stage, position_m, up_m, radius_m * 0.6, SPARK, 2 * (1 - age), 0.1)


@fast_kernel
def add_gunsmoke(stage: Stage, muzzle_m: complex, up_m: float, abeam: complex, seed: int, age_s: float) -> None:
    """It is blown out, then rises, swells and thins."""
    age, blown = age_s / SMOKE_S, 1 - math.exp(-5 * age_s)
    opacity, hardness = 1.6 * (1 - age) * (1 - age), 0.6 * (1 - age) * (1 - age)
    for puff in range(3):
        luck = chance(seed, puff, 0)
        place_m = muzzle_m + scaled(abeam, (1.5 + 4.2 * puff + 3 * luck) * blown)
        radius_m = (0.9 + 0.35 * puff + 0.7 * luck) * (0.3 + 0.8 * blown + 1.2 * age)
        add_puff(
            stage, place_m, up_m + (0.5 + 2.2 * chance(seed, puff, 1)) * age_s, radius_m, SMOKE, opacity, hardness
        )


@fast_kernel
def _add_volley(stage: Stage, world: World, event: Event, seed: int, age_s: float) -> None:
    fix = stage.tracks[event.ship % len(stage.tracks)].fixes[fix_number(event.tick * TICK_S) % FIXES]
    sailing = world.rules.sailing
    abeam, guns = fix.heading * complex(0.0, port_sign(int(event.amount))), world.rules.guns.balls
    drift_m = scaled(world.wind_mps, 0.45 * age_s) + scaled(fix.heading, fix.speed_mps * age_s / (1 + 3 * age_s))
    for gun in range(guns):
        along_m = ((gun + 0.5) / guns - 0.5) * GUN_DECK * sailing.hull_length_m
        muzzle_m = (
            event.position_m + scaled(fix.heading, along_m) + scaled(abeam, sailing.hull_beam_m / 2 + 1) + drift_m
        )
        add_gunsmoke(stage, muzzle_m, event.height_m + 1.2, abeam, seed * guns + gun, age_s)
        add_flash(stage, muzzle_m + scaled(abeam, 2.2), event.height_m + 1.6, 3.2, age_s / (0.2 + 0.02 * gun))


@fast_kernel
def add_burst(
    stage: Stage, event: Event, seed: int, age_s: float, colour: int, radius_m: float, speed_mps: complex
) -> None:
    """Pieces thrown up. `speed_mps` holds the greatest outward and upward speeds."""
    for piece in range(_PIECES):
        outward = scaled(
            from_angle(2.4 * piece + seed),
            speed_mps.real * chance(seed, piece, 0) * math.sqrt(age_s) * (1.2 - 0.8 * piece / _PIECES),
        )
        up_m = (
            event.height_m + (speed_mps.imag * (0.2 + 0.8 * piece / _PIECES) - 0.5 * _GRAVITY_MPS2 * age_s) * age_s
        )
        if up_m > -radius_m:
            size_m = radius_m * (0.5 + 0.9 * chance(seed, piece, 1)) * (1.1 - 0.35 * age_s)
            add_puff(stage, event.position_m + outward, up_m, size_m, colour, 3 * (1 - age_s / SPLASH_S), 0.3)


@fast_kernel
def add_spout(stage: Stage, event: Event, seed: int, age: float) -> None:
    """A column of water that leaps up and sinks back."""
    top_m = (22 + 10 * chance(seed, 0, 2)) * math.sqrt(age) * (1 - math.sqrt(age)) * (1 + age)
    for step in range(9):
        place_m = event.position_m + scaled(from_angle(2.4 * step + seed), 0.2 + 0.7 * age)
        add_puff(
            stage,
            place_m,
            top_m * step / 8,
            (1.25 - 0.08 * step) * (0.8 + age),
            SPRAY,
            1.6 * (1 - age),
            0.3 - 0.2 * age,
        )


@fast_kernel
def add_foam(stage: Stage, event: Event, radius_m: float, age: float) -> None:
    if age < 1:
        foam = 1.1 * (1 - age) * min(12 * age, 1.0)
        add_streak(stage, event.position_m, event.position_m, radius_m * (0.4 + math.sqrt(age)), foam, foam)


@fast_kernel
def add_event(stage: Stage, world: World, event: Event, seed: int, age_s: float) -> None:
    kind, age = event.kind, age_s / _BURST_S
    if kind == EventKind.VOLLEY and age_s < SMOKE_S:
        _add_volley(stage, world, event, seed, age_s)
    elif kind == EventKind.SPLASH:
        add_foam(stage, event, 4.2, age_s / 3)
        if age_s < SPLASH_S:
            add_spout(stage, event, seed, age_s / SPLASH_S)
            add_burst(stage, event, seed, age_s, SPRAY, 0.42, 4 + 17j)
    elif kind == EventKind.SINKING:
        add_foam(stage, event, 0.7 * world.rules.sailing.hull_length_m, age_s / LONGEST_S)
        for blast in range(7):
            place_m = event.position_m + scaled(from_angle(2.4 * blast), 1.2 * blast)
            add_flash(stage, place_m, 5 + 7 * chance(seed, blast, 2) + 4 * age_s, 6.5, (age_s - 0.07 * blast) / 0.5)
        if age_s < SPLASH_S:
            add_burst(stage, event, seed, age_s, SPLINTER, 0.6, 18 + 24j)
    elif (kind == EventKind.HIT or kind == EventKind.LAND_HIT) and age < 1:
        struck = kind == EventKind.HIT
        add_puff(
            stage,
            event.position_m,
            event.height_m + 1 + 3 * age,
            1.5 + 2.5 * age,
            0x77706E if struck else _DUST,
            0.8 * (1 - age),
            0.3,
        )
        add_burst(stage, event, seed, age_s, SPLINTER if struck else _DUST, 0.3, 9 + 13j)
        add_flash(stage, event.position_m, event.height_m + 0.5, 3.4 if struck else 1.5, age_s / 0.3)
    elif (kind == EventKind.LOOT or kind == EventKind.REPAIR or kind == EventKind.UPGRADE) and age_s < SPLASH_S:
        add_burst(stage, event, seed, age_s, GOLD, 0.5, 7 + 22j)


@fast_kernel
def add_events(stage: Stage, world: World) -> None:
    for number in range(max(world.event_count - MAX_EVENTS, 0), world.event_count):
        event = world.events[number % MAX_EVENTS]
        age_s = stage.lens.time_s - event.tick * TICK_S
        if 0 <= age_s < LONGEST_S and visibility(world, stage, event.position_m) > 0:
            add_event(stage, world, event, number, age_s)


@fast_kernel
def ball_at(world: World, ball: Ball, later_s: float) -> tuple[complex, float]:
    rise_m = (ball.climb_mps - 0.5 * world.rules.guns.gravity_mps2 * later_s) * later_s
    return ball.position_m + scaled(ball.velocity_mps, later_s), ball.height_m + rise_m


@fast_kernel
def add_trail(stage: Stage, world: World, ball: Ball, offset_s: float, colour: int) -> float:
    """Returns the radius at which the ball is drawn, so that a far one still shows."""
    position_m, up_m = ball_at(world, ball, offset_s)
    head = point_at(stage.lens, position_m, up_m)
    for step in range(1, 5):
        tail_m, tail_up_m = ball_at(world, ball, max(offset_s - 0.06 * step, -float(ball.flown_s)))
        tail = point_at(stage.lens, tail_m, tail_up_m)
        add_stroke(stage, head, tail, 0.55 - 0.07 * step, colour, 0.55 - 0.11 * step)
        head = tail
    return max(0.6, 0.003 * head[0])


@fast_kernel
def add_shot(stage: Stage, world: World, offset_s: float) -> None:
    """Once the game has stopped, balls fly on into the sea."""
    for index in range(world.ball_count):
        position_m, up_m = ball_at(world, world.balls[index], offset_s)
        if up_m >= 0:
            add_puff(
                stage,
                position_m,
                up_m,
                add_trail(stage, world, world.balls[index], offset_s, SMOKE),
                IRON,
                1.0,
                1.0,
            )


@fast_kernel
def add_aim(stage: Stage, world: World, index: int, offset_s: float) -> None:
    """The flight of a volley released now, and the water that it would fall in. Gold once the guns are loaded."""
    ship, now, guns, lens = world.ships[index], stage.tracks[index].now, world.rules.guns, stage.lens
    if ship.gun_side == Side.NONE:
        return
    held_s = (world.tick - ship.held_tick) * TICK_S + min(offset_s, 0.0)
    reach_m = range_m(world, ship, clamp(held_s / guns.charge_s, 0.0, 1.0))
    outward_mps, climb_mps = launch_mps(world, ship, reach_m)
    abeam, flight_s = now.heading * complex(0.0, port_sign(ship.gun_side)), reach_m / outward_mps
    muzzle_m = now.position_m + scaled(abeam, world.rules.sailing.hull_beam_m / 2)
    flight_m = scaled(abeam, reach_m) + scaled(velocity_mps(ship), flight_s)
    colour = _LOADED if world.tick >= ship.loaded_tick else _LOADING
    half_m = GUN_DECK * world.rules.sailing.hull_length_m / 2
    for end in (-1.0, 1.0):
        start_m = muzzle_m + scaled(now.heading, end * half_m)
        last = point_at(lens, start_m, guns.muzzle_height_m)
        for step in range(1, _ARC_STEPS + 1):
            share = step / _ARC_STEPS
            up_m = (
                guns.muzzle_height_m + (climb_mps - 0.5 * guns.gravity_mps2 * share * flight_s) * share * flight_s
            )
            point = point_at(lens, start_m + scaled(flight_m, share), up_m + 0.1)
            pulse = 0.5 + 0.5 * math.sin(14 * share - 9 * lens.time_s)
            add_stroke(
                stage,
                last,
                point,
                0.0035 * point[0],
                mixed(colour, GLOWING | SMOKE, 0.6 * pulse),
                0.55 + 0.35 * pulse,
            )
            last = point
    _add_zone(stage, muzzle_m + flight_m, now.heading, complex(half_m + 5, guns.range_spread * reach_m + 5), colour)


@fast_kernel
def _add_zone(stage: Stage, centre_m: complex, heading: complex, radii_m: complex, colour: int) -> None:
    for ring in range(1, 4):
        last = point_at(stage.lens, centre_m + scaled(heading, radii_m.real * ring / 3), 0.4)
        for step in range(1, _RING_STEPS + 1):
            turn = scaled(from_angle(math.tau * step / _RING_STEPS), ring / 3)
            point = point_at(
                stage.lens, centre_m + heading * complex(turn.real * radii_m.real, turn.imag * radii_m.imag), 0.4
            )
            add_stroke(stage, last, point, 0.004 * point[0], colour, 0.95 if ring == 3 else 0.4)
            last = point
