"""The terrain, wind and opponents that an agent trained on, and those that were held out from it."""

import numbers
from collections.abc import Mapping
from typing import Any, NamedTuple

from navalrogue.config import Config, load_settings
from navalrogue.errors import NavalRogueError, unknown
from navalrogue.settings import Settings
from navalrogue.settings.hand_made import HandMade
from navalrogue_agents.agents import Opponents, load_opponents
from navalrogue_envs.scenarios import default_settings

FACTORS = ("terrain", "wind", "opponent")
DEFAULT_ALLY = "admiral"  # the same for every agent, so that their results compare
ALL = "all"  # the factors that are held out, together

Factors = Mapping[str, Any] | None


class Conditions(NamedTuple):
    settings: Settings
    opponents: Opponents
    ally: Opponents | None  # of one member, if the settings have allies

    def keywords(self) -> dict[str, Any]:
        """For an environment."""
        ally = self.ally.members[0].tree if self.ally else None
        return {"config": self.settings, "opponent": self.opponents.pool, "ally": ally}

    def described(self) -> dict[str, str]:
        terrain, wind = self.settings.terrain, self.settings.wind
        strength = " to ".join(dict.fromkeys(f"{mps:g}" for mps in (wind.min_mps, wind.max_mps)))
        drawn = ", ".join(terrain) if isinstance(terrain, list) else f"chart {terrain.name}"
        return {"terrain": drawn, "wind": f"{strength} m/s", "opponent": self.opponents.name}


class Split(NamedTuple):
    seen: Conditions
    held_out: dict[str, Conditions]  # by factor; each differs from `seen` in that alone


def _checked(keyword: str, factors: Factors) -> dict[str, Any]:
    if not isinstance(factors := {} if factors is None else factors, Mapping):
        raise NavalRogueError(f"{keyword} must map terrain, wind or opponent to its values, not {factors!r:.80}")
    for factor in factors:
        if factor not in FACTORS:
            raise NavalRogueError(f"{keyword}: {unknown('factor', factor, FACTORS)}")
    return {factor: factors[factor] for factor in FACTORS if factor in factors}


def _wind(given: Any) -> dict[str, Any]:
    ends = (given, given) if isinstance(given, numbers.Real) else given
    if not isinstance(ends, list | tuple) or len(ends) != 2:
        raise NavalRogueError(f"wind is a strength in m/s, or the weakest and the strongest, not {given!r:.80}")
    return {"min_mps": ends[0], "max_mps": ends[1]}


def _with(conditions: Conditions, factors: Mapping[str, Any]) -> Conditions:
    settings, opponents, ally = conditions
    for factor, given in factors.items():
        if factor == "opponent":
            opponents = load_opponents(given)
        else:
            settings = load_settings({factor: _wind(given) if factor == "wind" else given}, settings)
    return Conditions(settings, opponents, ally)


def _overlap(seen: Conditions, unseen: Conditions, factor: str) -> tuple[bool, Any]:
    """Whether the two share any of this factor, and what `seen` would be left with, if anything and if obvious."""
    if factor == "wind":
        ours, theirs = seen.settings.wind, unseen.settings.wind
        return ours == theirs or (ours.max_mps > theirs.min_mps and theirs.max_mps > ours.min_mps), None
    if factor == "opponent":
        opponents = seen.opponents.without(unseen.opponents)
        return opponents is not seen.opponents, opponents
    one, other = seen.settings.terrain, unseen.settings.terrain
    if isinstance(one, list) and isinstance(other, list):
        left = [generator for generator in one if generator not in other]
        return left != one, left
    return isinstance(one, HandMade) and isinstance(other, HandMade) and one.rows == other.rows, None


def load_conditions(env: str, config: Config, opponent: Any, ally: Any = None) -> Conditions:
    settings = load_settings(config, default_settings(env))
    if ally is not None and not settings.allies.count:
        raise NavalRogueError(f"ally is given, but {env} has no allies: set allies.count in the config")
    allied = load_opponents([DEFAULT_ALLY if ally is None else ally]) if settings.allies.count else None
    return Conditions(settings, load_opponents(opponent), allied)


def split_conditions(usual: Conditions, trained_on: Factors, hold_out: Factors) -> Split:
    """The seen side is `usual` less what is held out, unless `trained_on` says what it is."""
    trained_on, hold_out = _checked("trained_on", trained_on), _checked("hold_out", hold_out)
    seen, unseen = _with(usual, trained_on), _with(usual, trained_on | hold_out)
    for factor in hold_out:
        overlaps, left = _overlap(seen, unseen, factor)
        if overlaps and (not left or factor in trained_on):
            raise NavalRogueError(
                f"the held-out {factor} ({unseen.described()[factor]}) overlaps what counts as trained on "
                f"({seen.described()[factor]}): hold out another, or say which {factor} was trained on"
            )
        if overlaps:
            trained_on[factor] = left
    # Each side starts from `usual`, or it would keep the size and the ports of a chart that was trained on.
    held_out = {factor: _with(usual, trained_on | {factor: given}) for factor, given in hold_out.items()}
    return Split(_with(usual, trained_on), held_out | {ALL: unseen} if len(held_out) > 1 else held_out)
