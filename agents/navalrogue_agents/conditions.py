"""The terrain, wind and opponents that an agent trained on, and those that were held out from it."""

import numbers
from collections.abc import Mapping
from typing import Any, NamedTuple

from navalrogue.config import Config, load_settings
from navalrogue.errors import NavalRogueError, unknown
from navalrogue.settings import Settings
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

    def terrains(self) -> list[str]:
        return ["perlin"]

    def described(self) -> dict[str, str]:
        wind = self.settings.wind
        strength = " to ".join(dict.fromkeys(f"{mps:g}" for mps in (wind.min_mps, wind.max_mps)))
        return {"terrain": ", ".join(self.terrains()), "wind": f"{strength} m/s", "opponent": self.opponents.name}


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


def _without(seen: Conditions, held_out: Conditions, factor: str) -> Conditions | None:
    """`seen` itself if the two share nothing of this factor. None if nothing, or nothing obvious, would be left."""
    if factor == "wind":
        ours, theirs = seen.settings.wind, held_out.settings.wind
        apart = ours != theirs and (ours.max_mps <= theirs.min_mps or theirs.max_mps <= ours.min_mps)
        return seen if apart else None
    if factor == "terrain":
        left = [name for name in seen.terrains() if name not in held_out.terrains()]
        return seen if left == seen.terrains() else _with(seen, {factor: left}) if left else None
    opponents = seen.opponents.without(held_out.opponents)
    return seen if opponents is seen.opponents else seen._replace(opponents=opponents) if opponents else None


def load_conditions(env: str, config: Config, opponent: Any, ally: Any = None) -> Conditions:
    settings = load_settings(config, default_settings(env))
    if ally is not None and not settings.allies.count:
        raise NavalRogueError(f"ally is given, but {env} has no allies: set allies.count in the config")
    allied = load_opponents([DEFAULT_ALLY if ally is None else ally]) if settings.allies.count else None
    return Conditions(settings, load_opponents(opponent), allied)


def split_conditions(usual: Conditions, trained_on: Factors, hold_out: Factors) -> Split:
    """The seen side is `usual` less what is held out, unless `trained_on` says what it is."""
    trained_on, hold_out = _checked("trained_on", trained_on), _checked("hold_out", hold_out)
    seen = _with(usual, trained_on)
    unseen = _with(seen, hold_out)
    for factor in hold_out:
        left = _without(seen, unseen, factor)
        if left is None or (left is not seen and factor in trained_on):
            raise NavalRogueError(
                f"the held-out {factor} ({unseen.described()[factor]}) overlaps what counts as trained on "
                f"({seen.described()[factor]}): hold out another, or say which {factor} was trained on"
            )
        seen = left
    held_out = {factor: _with(seen, {factor: given}) for factor, given in hold_out.items()}
    return Split(seen, held_out | {ALL: unseen} if len(held_out) > 1 else held_out)
