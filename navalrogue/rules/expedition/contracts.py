"""The contracts that ports offer, and the fate of those that are signed."""

from navalrogue.expedition_state import Charter
from navalrogue.kernels.bits import bit, has, members
from navalrogue.kernels.jit import kernel
from navalrogue.kernels.random import draw_between, draw_member
from navalrogue.kernels.vectors import length, squared
from navalrogue.rules.damage import take_gold
from navalrogue.rules.events import report
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.settings.content import MAX_CONTRACTS, Errand
from navalrogue.state import NOBODY, PLAYER, Chart, EventKind, Mission, Ship, World
from navalrogue.world.chart import width_m
from navalrogue.world.placement import has_room
from navalrogue.world.seating import first_guard

_DRAWS = 40


@kernel
def errand_of(world: World, charter: Charter) -> int:
    return int(world.rules.expedition.contracts[charter.contract].errand)


@kernel
def _draw_contract(world: World) -> int:
    contracts, total = world.rules.expedition.contracts, 0.0
    for row in range(MAX_CONTRACTS):
        total += contracts[row].weight
    left = draw_between(world.play, 0.0, total)
    for row in range(MAX_CONTRACTS):
        left -= contracts[row].weight
        if left < 0:
            return row
    return NOBODY


@kernel
def _draw_goal(world: World, chart: Chart, port: int, offer: Charter) -> bool:
    """False if there is nothing of the kind to do."""
    if errand_of(world, offer) == Errand.SALVAGE:
        for _ in range(_DRAWS):
            east_m = draw_between(world.play, 0.0, width_m(world))
            offer.goal_m = complex(east_m, draw_between(world.play, 0.0, width_m(world)))
            if has_room(world, chart, offer.goal_m):
                return True
        return False
    is_bounty = errand_of(world, offer) == Errand.BOUNTY
    roaming = (bit(first_guard(world, 0)) - 2) & world.afloat if world.rules.mission != Mission.DUEL else 0
    marks = roaming if is_bounty else bit(world.rules.ports.count) - 1 & ~bit(port)
    if marks:
        offer.mark = draw_member(world.play, marks)
        offer.goal_m = world.ships[offer.mark].position_m if is_bounty else world.ports[offer.mark].berth_m
    return marks != 0


@kernel
def _renew_offer(world: World, chart: Chart, port: int) -> None:
    offer = world.expedition.offers[port]
    if offer.gold and (errand_of(world, offer) != Errand.BOUNTY or has(world.afloat, offer.mark)):
        return
    offer.gold, row = 0, _draw_contract(world)
    offer.contract = max(row, 0)
    if row != NOBODY and _draw_goal(world, chart, port, offer):
        terms = world.rules.expedition.contracts[row]
        offer.gold = terms.gold + int(terms.gold_per_km * length(offer.goal_m - world.ports[port].berth_m) / 1000)


@kernel
def _follow_charter(world: World, ship: Ship) -> None:
    """A bounty is paid only if the player's side had a hand in the sinking."""
    kit, reach_m = kit_of(world, ship), world.rules.expedition.sites.hail_m
    charter, errand = kit.charter, errand_of(world, kit.charter)
    is_done = is_over = False
    if errand == Errand.BOUNTY:
        mark = world.ships[charter.mark]
        charter.goal_m, is_over = mark.position_m, not has(world.afloat, charter.mark)
        is_done = is_over and mark.hit_by != NOBODY
    else:
        reach_m = world.rules.ports.zone_m if errand == Errand.DELIVERY else reach_m
        is_done = squared(charter.goal_m - ship.position_m) <= reach_m * reach_m
    if is_done or is_over or world.tick >= charter.due_tick:
        take_gold(ship, charter.gold * is_done)
        kit.deeds.contracts += is_done
        report(world, EventKind.CONTRACT_ENDED, ship.index, charter.goal_m, 0.0, charter.gold * is_done)
        charter.gold = 0


@kernel
def tend_contracts(world: World, chart: Chart) -> None:
    """Once a second."""
    for index in members(world.teams[PLAYER] & world.afloat):
        if kit_of(world, world.ships[index]).charter.gold:
            _follow_charter(world, world.ships[index])
    for port in range(world.rules.ports.count):
        _renew_offer(world, chart, port)
