"""How a run ends, and the upgrades offered for a victory."""

from navalrogue.kernels.bits import bit, has
from navalrogue.kernels.hints import apart
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.random import draw_member
from navalrogue.rules.trade import in_port
from navalrogue.state import ENEMY_TEAM, PLAYER, Mission, Outcome, World
from navalrogue.upgrades import PERMANENT_WARES


@kernel
def _has_won(world: World) -> bool:
    if world.rules.mission == Mission.NAVIGATE:
        return in_port(world, world.ships[PLAYER])
    return (world.fleet or world.teams[ENEMY_TEAM]) & world.afloat == 0


@kernel
@apart
def _draw_offers(world: World) -> None:
    left = PERMANENT_WARES & ~world.ships[PLAYER].wares
    for _ in range(world.rules.run.victory_offers):
        if left != world.offers:
            world.offers |= bit(draw_member(world.play, left & ~world.offers))


@expedition_kernel
def _has_lost_leader(world: World) -> bool:
    allies = world.rules.expedition.allies
    return allies.count > 0 and not allies.carry_on and not has(world.afloat, PLAYER)


@kernel
def judge(world: World) -> None:
    """A victory on the last tick is a victory."""
    won = _has_won(world)
    if not world.afloat & world.teams[PLAYER] or _has_lost_leader(world):
        world.outcome = Outcome.DRAW if won else Outcome.SUNK
    elif won:
        world.outcome = Outcome.VICTORY
        _draw_offers(world)
    elif world.tick >= world.last_tick:
        world.outcome = Outcome.TIMEOUT
