"""Which ships are near each other. Their places lie side by side, so a sleeper's record need not be read."""

from typing import Annotated

from navalrogue.kernels.bits import Bits, at_most, bit, count, has, members
from navalrogue.kernels.hints import inlined, rarely
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.records import Array, dtype_of, spare
from navalrogue.rules.sailing import top_speed_mps
from navalrogue.state import DECISION_S, TOP_SPEED_MPS, Ship, World

_GROUP = 16  # ships that are measured at once; it divides MAX_SHIPS


class _Distances:
    squared: Annotated[Array[float], _GROUP]


_DISTANCES = dtype_of(_Distances)


@kernel
def plot_ships(world: World) -> None:
    """Before the lookouts report. A ship that alone is awake is left out, as there is nobody to look for it."""
    plot, moving = world.plot, world.awake if count(world.awake) > 1 else 0
    for index in members(world.afloat & (moving | ~plot.moored & ~world.awake)):
        ship = world.ships[index]
        plot.east_m[index], plot.north_m[index] = ship.position_m.real, ship.position_m.imag
        if rarely(not has(world.awake, index)):
            plot.top_speed_mps = max(plot.top_speed_mps, top_speed_mps(world, ship))
    plot.moored = world.afloat & ~world.awake


@kernel
def plotted_m(world: World, index: int) -> complex:
    """Where another ship that is afloat lay when the lookouts last reported."""
    return complex(world.plot.east_m[index], world.plot.north_m[index])


@kernel
@inlined
def _within(world: World, here_m: complex, radius_m: float, inner_m: float) -> tuple[Bits, Bits]:
    """The ships within each of two distances."""
    plot, squares, found, inner = world.plot, spare(_DISTANCES).squared, 0, 0
    for first in range(0, world.rules.ship_count, _GROUP):
        for place in range(_GROUP):
            east_m, north_m = plot.east_m[first + place] - here_m.real, plot.north_m[first + place] - here_m.imag
            squares[place] = east_m * east_m + north_m * north_m
        found |= at_most(squares, radius_m * radius_m) << first
        inner |= at_most(squares, inner_m * inner_m) << first
    return found & world.afloat, inner & world.afloat


@kernel
def could_come_within(world: World, here_m: complex, radius_m: float, seconds: float) -> Bits:
    """Every ship that could do so at its `top_speed_mps`, and perhaps some more."""
    plot, wind_mps = world.plot, abs(world.wind_mps.real) + abs(world.wind_mps.imag)
    near, _ = _within(world, here_m, radius_m + (plot.top_speed_mps + wind_mps) * seconds + 1, 0.0)
    return near | (world.awake | ~plot.moored) & world.afloat


@kernel
def find_neighbours(world: World, ship: Ship) -> None:
    """Sort the other ships by whether this one might see them, or touch them before the next decision."""
    reach_m = 2 * (world.hull_radius_m + TOP_SPEED_MPS * DECISION_S)
    nearby, neighbours = _within(world, ship.position_m, world.rules.sailing.sight_m, reach_m)
    ship.nearby, ship.neighbours = nearby & ~bit(ship.index), neighbours & ~bit(ship.index)
    for index in members(ship.neighbours):
        world.ships[index].neighbours |= bit(ship.index)  # it may be asleep, and wake before it next looks
