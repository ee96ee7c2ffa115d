"""Rewards: the rules keep a tally, each term measures one thing in it, and weights price the terms."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from navalrogue.errors import NavalRogueError, is_number, unknown
from navalrogue.kernels.bits import has
from navalrogue.kernels.hints import inlined
from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.records import as_doubles, fields_of
from navalrogue.kernels.vectors import either_way
from navalrogue.rules.expedition.kits import kit_of
from navalrogue.rules.expedition.lagoon import is_shut
from navalrogue.senses.features import Outlook
from navalrogue.state import PLAYER, Mission, Outcome, Role, Ship, World


class Terms:
    damage_dealt: float  # in hulls of the player's class
    damage_taken: float
    sinkings: float
    gold: float  # hundreds collected
    upgrades: float
    keys: float
    exploration: float  # potential: the share of the sea explored
    progress: float  # potential: nearness to the port, the foe, the beacon or the boss that wins
    grounding: float  # seconds
    time: float  # waiting for ever is worth 1 after discounting
    outcome: float  # 1 for a victory, -1 for sinking or a timeout
    victory: float  # 1 for a victory alone, which makes a draw cost a win without making defeat dearer


TERMS = tuple(fields_of(Terms))
_TERM_COUNT = len(TERMS)

RewardFunction = Callable[[dict[str, NDArray[np.float64]], NDArray[Any]], ArrayLike]
Reward = str | Mapping[str, float] | RewardFunction

# In each shaped preset, waiting for ever costs at least as much as losing the whole hull and the run.
# So running away never pays, even for a learner that bootstraps through a timeout.
_SHAPED = {
    "damage_dealt": 2.0,
    "damage_taken": -0.25,
    "sinkings": 2.0,
    "gold": 1.0,
    "upgrades": 1.0,
    "keys": 4.0,
    "exploration": 0.1,
    "progress": 0.3,
    "grounding": -0.005,
    "time": -0.45,
    "outcome": 0.2,
    "victory": 2.0,
}
PRESETS: dict[str, dict[str, float]] = {
    "shaped": _SHAPED,
    "sparse": {"outcome": 1.0},
    "aggressive": _SHAPED | {"damage_dealt": 3.0, "damage_taken": 0.0, "sinkings": 3.0, "time": -0.6},
    "cautious": _SHAPED | {"damage_dealt": 1.5, "damage_taken": -0.4, "sinkings": 3.5, "time": -0.6},
}

MAX_WEIGHT = 10**9  # so that rewards stay finite in float32

_NEAR_M = 1000.0  # nearness halves at this distance


def weights_of(reward: Reward) -> tuple[float, ...]:
    """A weight for each of TERMS. A function's terms are reported unweighted."""
    if callable(reward):
        try:
            inspect.signature(reward).bind("terms", "state")
        except (TypeError, ValueError):
            raise NavalRogueError(f"a reward function takes (terms, state), unlike {reward!r:.80}") from None
        return (1.0,) * len(TERMS)
    if isinstance(reward, str):
        if reward not in PRESETS:
            raise NavalRogueError(unknown("reward preset", reward, PRESETS))
        reward = PRESETS[reward]
    if not isinstance(reward, Mapping):
        raise NavalRogueError(
            f"reward must be a preset's name, a mapping of weights or a function, not {reward!r:.80}"
        )
    for term, weight in reward.items():
        if term not in TERMS:
            raise NavalRogueError(unknown("reward term", term, TERMS))
        if not is_number(weight, -MAX_WEIGHT, MAX_WEIGHT):
            raise NavalRogueError(
                f"the weight of {term} must be a finite number within {MAX_WEIGHT:,} of zero, not {weight!r:.80}"
            )
    return tuple(float(reward.get(term, 0.0)) for term in TERMS)


@kernel
def _nearness(world: World, ship: Ship, outlook: Outlook) -> float:
    """From 0 to 1. A potential that is never negative never pays a ship for keeping its distance."""
    goal: Any = outlook.ports[0] if world.rules.mission == Mission.NAVIGATE else outlook.boss
    goal = outlook.keys.next if is_shut(world) else goal
    if ship.team == PLAYER and (world.fleet != 0 or world.rules.mission == Mission.NAVIGATE):
        return float(goal.known * _NEAR_M / (_NEAR_M + goal.distance_m))
    foe, lost = outlook.ships[0], outlook.lost_foe
    return max(foe.known, lost.known) * _NEAR_M / (_NEAR_M + foe.distance_m + lost.distance_m)


@kernel
def outcome_for(world: World, ship: Ship) -> Any:
    """The `Outcome` as the ship sees it: one that has sunk has lost, whatever becomes of its side."""
    outcome = world.outcome
    if not has(world.afloat, ship.index):
        return Outcome.DRAW.value if outcome == Outcome.DRAW else Outcome.SUNK.value
    if ship.team != PLAYER and (outcome == Outcome.VICTORY or outcome == Outcome.SUNK):
        return Outcome.SUNK.value if outcome == Outcome.VICTORY else Outcome.VICTORY.value
    return outcome


@expedition_kernel
def _keys_taken(world: World, ship: Ship) -> float:
    return kit_of(world, ship).deeds.keys


@kernel
@inlined
def take_stock(world: World, ship: Ship, outlook: Outlook, stock: Terms) -> None:
    """The running totals and the potentials whose changes are the terms."""
    tally, hulls = ship.tally, 1 / world.rules.classes[Role.PLAYER.value].durability
    stock.damage_dealt, stock.damage_taken = tally.damage_dealt * hulls, tally.damage_taken * hulls
    stock.sinkings = tally.sinkings
    stock.gold = tally.gold_collected / 100
    stock.upgrades = tally.upgrades_bought
    stock.keys, stock.grounding = _keys_taken(world, ship), tally.aground_s
    stock.exploration, stock.progress = outlook.chart.share, _nearness(world, ship, outlook)
    outcome = outcome_for(world, ship)
    stock.victory = outcome == Outcome.VICTORY
    stock.outcome = either_way(outcome == Outcome.VICTORY, outcome == Outcome.SUNK or outcome == Outcome.TIMEOUT)


@kernel
def measure(before: Terms, after: Terms, gamma: float, step_share: float, terms: Terms) -> None:
    """Each term but the potentials and the time is the change in its stock. `terms` may be `before`.

    `step_share` is the share of the run's time limit that a step takes.
    """
    exploration = gamma * after.exploration - before.exploration
    progress = gamma * after.progress - before.progress
    for term in range(_TERM_COUNT):
        as_doubles(terms)[term] = as_doubles(after)[term] - as_doubles(before)[term]
    terms.exploration, terms.progress = exploration, progress
    terms.time = 1 - gamma if gamma < 1 else step_share
