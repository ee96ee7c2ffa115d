"""Seamanship that leaves share: from a wanted course to orders for the rudder and the sails."""

import math

from navalrogue.expedition_state import SiteKind
from navalrogue.kernels.bits import members
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.vectors import clamp, dot, either_way, relative, scaled, squared, turned
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.expedition.sites import known_sites, site_radius_m
from navalrogue.rules.expedition.weather import SAFE_SAIL
from navalrogue.rules.sailing import turn_rate_radps
from navalrogue.state import DECISION_S, Chart, Sails, Ship, Side, World
from navalrogue.world.chart import open_water_m, safe_berth_m, shore_m

_LOOK_S = 4.5  # land is looked for this far ahead
_VEER = complex(0.906307787, 0.422618262)  # 25 degrees between the courses that are tried
_VEERS = 7
_WIDE_BERTH_M = 9.0  # given to mines, whirlpools and the barrier
_SWEEP = complex(0.766044443, 0.642787610)  # 40 degrees into a turn
_SHARP_TURN = 0.6  # cosine of a turn for which it pays to furl


@kernel
def side_of(port_sign: float) -> int:
    return Side.PORT.value if port_sign > 0 else Side.STARBOARD.value if port_sign < 0 else Side.NONE.value


@kernel
def helm_for(world: World, ship: Ship, course: complex) -> float:
    """1 to turn to port, -1 to starboard, or 0 if a turn would overshoot by more than it gains."""
    error = relative(course, ship.heading)
    if error.real > 0 and abs(error.imag) < turn_rate_radps(world, ship) * DECISION_S / 2:
        return 0.0
    return 1.0 if error.imag > 0 else -1.0


@kernel
def set_sail(ship: Ship, sail: float) -> None:
    """Order the sails towards a level from 0 to 1."""
    slack = 0.0 if sail <= 0 or sail >= 1 else ship.sail_per_s * DECISION_S / 2
    lower, furl = ship.sail < sail - slack, ship.sail > sail + slack
    ship.mind.orders.sails = Sails.LOWER.value if lower else Sails.FURL.value if furl else Sails.HOLD.value


@expedition_kernel
def _reef(world: World, ship: Ship) -> float:
    """The share of the sail that a squall makes it unsafe to set."""
    return 1.1 - SAFE_SAIL if kit_of(world, ship).gust else 0.0


@kernel
def sail_for_wind(world: World, ship: Ship) -> float:
    return 1.0 - _reef(world, ship) if dot(ship.heading, world.wind_mps) > 0 else 0.0


@kernel
def _run_to_disc_m(offset_m: complex, course: complex, radius_m: float, run_m: float) -> float:
    place_m = relative(offset_m, course)
    if place_m.real <= 0 or abs(place_m.imag) >= radius_m:
        return run_m
    return clamp(place_m.real - math.sqrt(radius_m * radius_m - place_m.imag * place_m.imag), 0.0, run_m)


@expedition_kernel
def _cut_by_hazards_m(world: World, ship: Ship, course: complex, run_m: float) -> float:
    """How much of a run lies beyond a mine or a whirlpool that the ship knows of, or the barrier."""
    expedition, free_m = world.expedition, run_m
    for index in members(kit_of(world, ship).near_sites & known_sites(world, ship)):
        site = expedition.sites[index]
        if site.kind == SiteKind.MINE or site.kind == SiteKind.WHIRLPOOL:
            radius_m = site_radius_m(world, site) + _WIDE_BERTH_M
            free_m = _run_to_disc_m(site.position_m - ship.position_m, course, radius_m, free_m)
    if expedition.barred:
        radius_m = world.rules.expedition.keys.lagoon_m + world.hull_radius_m + _WIDE_BERTH_M / 2
        free_m = _run_to_disc_m(expedition.lagoon_m - ship.position_m, course, radius_m, free_m)
    return run_m - free_m


@kernel
def _run_m(world: World, chart: Chart, ship: Ship, course: complex, look_m: float) -> float:
    """How far the ship could sail on a course before it meets land or a ship in sight."""
    radius_m = world.hull_radius_m
    bow_m = ship.position_m + scaled(course, radius_m)
    run_m = open_water_m(world, chart, bow_m, course, look_m, safe_berth_m(world))
    for rank in range(ship.lookout.contact_count):
        offset_m = relative(world.ships[ship.lookout.contacts[rank]].position_m - ship.position_m, course)
        is_ahead = offset_m.real > 0 and abs(offset_m.imag) < 2.2 * radius_m
        if is_ahead and squared(offset_m) < 20 * radius_m * radius_m:
            run_m = 0.0
    return run_m - _cut_by_hazards_m(world, ship, course, run_m)


@kernel
def clear_course(world: World, chart: Chart, ship: Ship, course: complex, look_m: float) -> complex:
    """The clear course nearest to the one wanted, trying first the side that the bow is already on."""
    veer = _VEER if relative(ship.heading, course).imag > 0 else _VEER.conjugate()
    best, best_m, veered = course, -1.0, 1 + 0j
    for attempt in range(2 * _VEERS):
        veered = turned(veered, veer) if attempt & 1 else veered
        candidate = turned(course, veered if attempt & 1 else veered.conjugate())
        run_m = _run_m(world, chart, ship, candidate, look_m)
        if run_m >= look_m:
            return candidate
        if run_m > best_m:
            best, best_m = candidate, run_m
    return best


@kernel
def _helm_clear_of_land(world: World, chart: Chart, ship: Ship, course: complex) -> float:
    """The helm for a course, unless the turn itself would sweep the ship ashore."""
    helm, radius_m = helm_for(world, ship, course), ship.base_speed_mps / ship.turn_radps
    if dot(course, ship.heading) > _VEER.real or shore_m(world, chart, ship.position_m) > 3 * radius_m:
        return helm
    if ship.aground and ship.turning_radps:
        return either_way(ship.turning_radps > 0, ship.turning_radps < 0)  # see the turn through
    for tried in (helm, -helm):
        sweep = turned(ship.heading, complex(_SWEEP.real, tried * _SWEEP.imag))
        if _run_m(world, chart, ship, sweep, radius_m) >= radius_m:
            return tried
    return either_way(ship.turning_radps > 0, ship.turning_radps < 0) or helm


@kernel
def make_way(world: World, chart: Chart, ship: Ship, course: complex, distance_m: float) -> None:
    """Weigh anchor and sail a course for a distance, round whatever is in the way."""
    look_m = clamp(distance_m - 2 * world.hull_radius_m, 1.0, _LOOK_S * max(ship.speed_mps, ship.base_speed_mps))
    course = clear_course(world, chart, ship, course, look_m)
    ship.mind.orders.anchor = 0
    ship.mind.orders.rudder = side_of(_helm_clear_of_land(world, chart, ship, course))
    set_sail(ship, sail_for_wind(world, ship) if dot(course, ship.heading) > _SHARP_TURN else 0.0)
