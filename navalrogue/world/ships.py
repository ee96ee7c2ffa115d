"""Puts the player, the enemies and the boss fleet where they start.

Each function draws from the level's stream a bounded number of times, and says whether it found room.
"""

import math

from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.random import draw_below, draw_between, draw_direction
from navalrogue.kernels.vectors import TO_PORT, direction, from_angle, scaled, squared
from navalrogue.state import PLAYER, Chart, Mission, World
from navalrogue.world import marks
from navalrogue.world.chart import can_sail_between, is_in_view, on_map, open_water_m
from navalrogue.world.placement import DRAWS, ESCORT_RADII, are_apart, draw_spawn_m, has_room, is_free, put
from navalrogue.world.seating import flagship_seat

_ABREAST_RADII = 6  # between the ships of one side of a duel


@kernel
def _is_clear_ahead(world: World, chart: Chart, point_m: complex, heading: complex) -> bool:
    return can_sail_between(world, chart, point_m, point_m + scaled(heading, 8 * world.hull_radius_m))


@expedition_kernel
def _lagoon_m(world: World) -> complex:
    """Its centre, or zero if there is none."""
    return world.expedition.lagoon_m


@expedition_kernel
def _stationed_enemies(world: World) -> int:
    """Guards and reserves, which are not placed as the rest are."""
    return world.rules.expedition.guard_count + world.rules.expedition.reserve_count


@kernel
def _fleet_m(world: World) -> float:
    """A ship this far from the flagship is clear of its escorts."""
    return (ESCORT_RADII + 3) * world.hull_radius_m


@kernel
def place_player(world: World, chart: Chart) -> bool:
    """In open water with a clear course ahead; when reaching a port wins, as far from one as they are apart."""
    rules = world.rules
    if marks.marked_player_m(world) != 0:
        put(world.ships[PLAYER], marks.marked_player_m(world), rules.source.marks.heading)
        return has_room(world, chart, marks.marked_player_m(world))
    for _ in range(DRAWS):
        point_m, heading = draw_spawn_m(world), draw_direction(world.layout)
        fits = has_room(world, chart, point_m) and _is_clear_ahead(world, chart, point_m, heading)
        fits &= _lagoon_m(world) == 0 or are_apart(_lagoon_m(world), point_m, rules.boss.distance_m)
        fits &= not marks.is_near_marked_boss(world, point_m, max(rules.boss.distance_m, _fleet_m(world)))
        fits &= not marks.is_near_marked_enemy(
            world, point_m, max(rules.enemies.spacing_m, 3 * world.hull_radius_m)
        )
        for index in range(rules.ports.count if rules.mission == Mission.NAVIGATE else 0):
            fits &= are_apart(
                world.ports[index].berth_m, point_m, max(rules.ports.spacing_m, 2 * rules.ports.zone_m)
            )
        if fits:
            put(world.ships[PLAYER], point_m, heading)
            return True
    return False


@kernel
def _face_nearest_enemy(world: World, chart: Chart, placed: int) -> None:
    """Of those towards which the way is clear, so that a player who sails straight on soon has a fight."""
    player, least = world.ships[PLAYER], 1e18
    for index in range(1, placed):
        offset_m = world.ships[index].position_m - player.position_m
        if squared(offset_m) < least and _is_clear_ahead(world, chart, player.position_m, direction(offset_m)):
            player.heading, least = direction(offset_m), squared(offset_m)


@kernel
def place_enemies(world: World, chart: Chart) -> bool:
    placed, roaming = 1, world.rules.enemy_count - _stationed_enemies(world)
    for mark in range(min(marks.marked_enemies(world), roaming)):
        point_m = complex(world.rules.source.marks.enemies_m[mark])
        if not has_room(world, chart, point_m):
            return False
        put(world.ships[placed], point_m, draw_direction(world.layout))
        placed += 1
    for _ in range(DRAWS):
        if placed > roaming:
            break
        point_m = draw_spawn_m(world)
        fits = is_free(world, chart, point_m, placed, world.rules.enemies.spacing_m)
        if fits and not marks.is_near_marked_boss(world, point_m, _fleet_m(world)):
            put(world.ships[placed], point_m, draw_direction(world.layout))
            placed += 1
    if marks.marked_player_m(world) == 0:
        _face_nearest_enemy(world, chart, placed)
    return placed > roaming


@kernel
def _moor(world: World, member: int, centre_m: complex, heading: complex) -> complex:
    """Put a ship of the fleet in its place: the flagship at the centre, and the escorts in a ring round it."""
    bearing = heading * TO_PORT * from_angle(2 * math.pi * member / max(world.rules.boss.escorts, 1))
    point_m = centre_m + scaled(bearing, ESCORT_RADII * world.hull_radius_m if member else 0.0)
    put(world.ships[flagship_seat(world) + member], point_m, heading)
    return point_m


@expedition_kernel
def moor_at_anchorage(world: World) -> bool:
    """Put the fleet in the lagoon, or else at its mark. False if there is neither."""
    centre_m = _lagoon_m(world) if world.expedition.barred else marks.marked_boss_m(world)
    if centre_m != 0:
        world.rumour_m, heading = centre_m, draw_direction(world.layout)
        for member in range(1 + world.rules.boss.escorts):
            _moor(world, member, centre_m, heading)
    return centre_m != 0


@kernel
def place_fleet(world: World, chart: Chart) -> bool:
    rules, flagship, start_m = world.rules, flagship_seat(world), world.ships[PLAYER].position_m
    for _ in range(DRAWS):
        centre_m, heading = draw_spawn_m(world), draw_direction(world.layout)
        margin_m = scaled(1 + 1j, 2 * ESCORT_RADII * world.hull_radius_m)  # to fight in
        fits = on_map(world, centre_m - margin_m) and on_map(world, centre_m + margin_m)
        fits &= are_apart(centre_m, start_m, rules.boss.distance_m)
        if rules.mission == Mission.BOSS_FLEET:
            fits &= not are_apart(centre_m, start_m, rules.boss.distance_m + 2 * ESCORT_RADII * world.hull_radius_m)
        for member in range(1 + rules.boss.escorts if fits else 0):
            point_m = _moor(world, member, centre_m, heading)
            fits &= is_free(world, chart, point_m, flagship, rules.enemies.spacing_m / 2)
            fits &= is_in_view(world, chart, centre_m, point_m)
        if fits:
            bearing = draw_direction(world.layout)
            astray_m = open_water_m(world, chart, centre_m, bearing, rules.boss.rumour_m, 2 * world.hull_radius_m)
            world.rumour_m = centre_m + scaled(bearing, 0.9 * astray_m)
            return True
    return False


@expedition_kernel
def place_marked_duellists(world: World, swap: bool) -> bool:
    """Facing each other, if the chart marks both ships of a single combat."""
    if marks.marked_player_m(world) == 0 or not marks.marked_enemies(world) or world.rules.enemy_count > 1:
        return False
    first_m, second_m = marks.marked_player_m(world), complex(world.rules.source.marks.enemies_m[0])
    put(world.ships[int(swap)], first_m, direction(second_m - first_m))
    put(world.ships[1 - int(swap)], second_m, direction(first_m - second_m))
    return True


@kernel
def place_duellists(world: World, chart: Chart, swap: bool) -> bool:
    """Mirror images on a line across the wind, with open water between them. Further pairs lie downwind."""
    across, pairs = direction(world.wind_mps) * TO_PORT, world.rules.enemy_count
    abreast_m = scaled(direction(world.wind_mps), _ABREAST_RADII * world.hull_radius_m)
    half_m = scaled(across, world.rules.enemies.duel_distance_m / 2)
    for _ in range(DRAWS):
        middle_m = draw_spawn_m(world)
        first_m, second_m = middle_m - half_m, middle_m + half_m
        fits = True
        for pair in range(pairs):
            offset_m = scaled(abreast_m, pair)
            fits &= has_room(world, chart, first_m + offset_m) and has_room(world, chart, second_m + offset_m)
        if (
            fits
            and can_sail_between(world, chart, first_m, second_m)
            and is_in_view(world, chart, first_m, second_m)
        ):
            veer = from_angle(draw_between(world.layout, -0.6, 0.6))
            first = int(swap) ^ draw_below(world.layout, 2)
            for pair in range(pairs):
                seats, offset_m = (pairs + pair if pair else PLAYER, 1 + pair), scaled(abreast_m, pair)
                put(world.ships[seats[first]], first_m + offset_m, across * veer)
                put(world.ships[seats[1 - first]], second_m + offset_m, -across * veer.conjugate())
            return True
    return False
