"""The learner's settings, with defaults for each environment."""

import fnmatch
from collections.abc import Mapping
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from navalrogue.actions import BRANCHES
from navalrogue.batch.pilots import MAX_FRAME_SKIP
from navalrogue.errors import NavalRogueError, unknown
from navalrogue.layouts import Layout
from navalrogue.settings import Settings
from navalrogue_agents.training.mirror import mirror_feature
from navalrogue_envs.policies.storage import complaints
from navalrogue_envs.rewards import PRESETS
from navalrogue_envs.scenarios import default_settings

MAX_ROLLOUT_STEPS = 1 << 22


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    steps: int = Field(default=10_000_000, ge=1, description="Steps to train for, when no budget is given")
    num_envs: int = Field(default=256, ge=2, le=16_384, description="Worlds played at once")
    n_steps: int = Field(default=32, ge=1, le=4096, description="Steps of each world between updates")
    minibatches: int = Field(default=8, ge=1, le=4096, description="Gradient steps in an epoch")
    n_epochs: int = Field(default=2, ge=1, le=100, description="Passes over each rollout")
    learning_rate: float = Field(
        default=3e-3, gt=0, le=1, description="At the start; it falls to zero over the budget"
    )
    gamma: float = Field(
        default=0.99, gt=0, le=1, description="The discount, also given to the reward as `shaping_gamma`"
    )
    gae_lambda: float = Field(default=0.9, ge=0, le=1, description="Of generalised advantage estimation")
    clip_range: float = Field(default=0.2, gt=0, le=1, description="Of PPO's ratio")
    ent_coef: float = Field(default=0.003, ge=0, le=1, description="Weight of the entropy bonus")
    width: int = Field(
        default=64, ge=1, le=1024, description="Units in each hidden layer of the actor and of the critic"
    )
    depth: int = Field(default=2, ge=1, le=6, description="Hidden layers")
    frame_skip: int = Field(default=4, ge=1, le=MAX_FRAME_SKIP, description="Ticks in a step")
    greedy: bool = Field(
        default=True, description="Whether the saved policy takes its likeliest choice or draws one"
    )
    symmetric: bool = Field(default=False, description="Whether the networks treat port and starboard alike")
    warm_up: float = Field(
        default=0.04,
        ge=0,
        le=1,
        description="Share of the budget before PPO starts, with --imitate or --start-from",
    )
    imitation: float = Field(
        default=0.2, ge=0, le=100, description="Weight of the imitation loss after the warm-up"
    )
    fade: float = Field(
        default=0.05, gt=0, le=100, description="Share of the budget over which imitation then fades from fights"
    )
    practice: float = Field(
        default=0.85, ge=0, le=1, description="Share of the budget for which a curriculum lasts"
    )
    features: Annotated[list[str], Field(min_length=1, description="Patterns of the features to read")] = ["*"]
    branches: Annotated[list[str], Field(min_length=1, description="Action branches to use")] = list(BRANCHES)

    def feature_names(self, layout: Layout) -> list[str]:
        """Those that the patterns match. It refuses a pattern or a branch that the layout lacks."""
        names = [feature.name for feature in layout.features]
        for pattern in self.features:
            if not fnmatch.filter(names, pattern):
                raise NavalRogueError(unknown("feature", pattern, names))
        for branch in self.branches:
            if branch not in layout.branches:
                raise NavalRogueError(unknown("action branch", branch, layout.branches))
        matched = {name for pattern in self.features for name in fnmatch.filter(names, pattern)}
        return [name for name in names if name in matched or (self.symmetric and mirror_feature(name) in matched)]


_SAILING = ["own.speed_mps", "own.turning_radps", "own.sail", "own.aground", "own.wind_*", "land.*"]
_GUNNERY = ["own.hull", "own.reload_s", "own.*_arc", "own.time_left", "shot.*", "lost_foe.*"]
_FLEET = [*_SAILING, *_GUNNERY, "ships.[012].*"]
_FIGHT: dict[str, Any] = {"branches": ["rudder", "sails", "guns"]}
_SHORT: dict[str, Any] = {"n_steps": 16, "gamma": 0.98}
_CRUISE = [
    *("own.durability", "own.anchor*", "purse.gold", "purse.in_port", "purse.can_*", "purse.owned.*"),
    *("crates.0.*", "ports.0.*", "boss.*", "frontier.*", "chart.share", "chart.roused"),
]
_LONG: dict[str, Any] = {"n_epochs": 1, "frame_skip": 8, "width": 128, "learning_rate": 2e-3, "greedy": False}
_VOYAGE = {
    "features": [*_FLEET, *_CRUISE],
    "steps": 30_000_000,
    "num_envs": 512,
    "minibatches": 16,
    **_LONG,
}

_EXPEDITION = [
    *("kit.*", "foes.0.*", "shell.*", "keys.left", "keys.held", "keys.in_zone", "keys.next.*", "keys.barrier.*"),
    *("sites.mines.0.*", "sites.whirlpool.*", "sites.wreck.*", "sites.guide.*", "storm.*", "contract.goal.*"),
]

# Longer steps make random play travel, so that it finds the port or the foe at all.
_CHANGES: dict[str, dict[str, Any]] = {
    "Navigate": {
        "features": [*_SAILING, "ports.*"],
        "branches": ["rudder", "sails"],
        "steps": 500_000,
        "frame_skip": 20,
        "minibatches": 4,
        **_SHORT,
    },
    "Duel": {
        "features": [*_SAILING, *_GUNNERY, "ships.0.*"],
        "steps": 3_000_000,
        "symmetric": True,
        **_FIGHT,
        **_SHORT,
    },
    "Skirmish": {"features": [*_FLEET, "frontier.*"], "frame_skip": 8, "n_epochs": 1, "greedy": False, **_FIGHT},
    "BossFleet": {
        "features": [*_FLEET, "boss.*", "purse.owned.standard_*", "chart.roused"],
        **_LONG,
        **_FIGHT,
    },
    "Voyage": _VOYAGE,
    "Campaign": _VOYAGE,
    "Expedition": _VOYAGE
    | {
        "features": [*_FLEET, *_CRUISE, *_EXPEDITION],
        "gamma": 0.995,
        "warm_up": 0.1,
        "fade": 0.1,
        "symmetric": True,
        "imitation": 0.3,
    },
}


class Schooling(NamedTuple):
    """The defaults of `--reward`, `--imitate` and `--curriculum`."""

    reward: Mapping[str, float] = PRESETS["shaped"]
    imitate: str | None = None
    curriculum: Mapping[str, float] = {}


# One ship must outlast several, so damage and sinking cost more than in a duel.
_WARY = PRESETS["shaped"] | {"damage_taken": -2.0, "outcome": 1.0}
_SCHOOLING = {
    "BossFleet": Schooling(_WARY, "admiral"),
    "Voyage": Schooling(_WARY, "admiral", {"BossFleet": 0.5}),
    "Campaign": Schooling(_WARY, "admiral", {"BossFleet": 0.5}),
    "Expedition": Schooling(_WARY | {"damage_taken": -4.0, "outcome": 2.0, "time": -3.0}, "admiral"),
}


def default_schooling(env: str) -> Schooling:
    return _SCHOOLING.get(env, Schooling())


def _cast(settings: Settings) -> tuple[int, ...]:
    enemies = settings.enemies
    return settings.ports.count, enemies.per_port, enemies.extra, settings.run.count, settings.is_expedition


def default_recipe(env: str, settings: Settings, layout: Layout) -> Recipe:
    """Settings that change who is at sea, or add ports, runs or systems, get every feature and branch."""
    changes = _CHANGES.get(env, {})
    if _cast(settings) != _cast(default_settings(env)):
        changes = {name: value for name, value in changes.items() if name not in ("features", "branches")}
    return Recipe.model_validate({"branches": list(layout.branches)} | changes)


def amend(recipe: Recipe, changes: Mapping[str, Any]) -> Recipe:
    """Values may be text, as a command line gives them, with commas between the items of a list."""
    values = recipe.model_dump()
    for name, value in changes.items():
        if name not in values:
            raise NavalRogueError(unknown("learner setting", name, values))
        values[name] = value.split(",") if isinstance(value, str) and isinstance(values[name], list) else value
    try:
        recipe = Recipe(**values)
    except ValidationError as error:
        raise NavalRogueError(f"learner setting {complaints(error)}") from None
    rollout = recipe.num_envs * recipe.n_steps
    if rollout > MAX_ROLLOUT_STEPS or rollout % recipe.minibatches or rollout == recipe.minibatches:
        raise NavalRogueError(
            f"num_envs times n_steps is {rollout:,}: it must be at most {MAX_ROLLOUT_STEPS:,}, "
            f"and divide into {recipe.minibatches} equal minibatches of two steps or more"
        )
    return recipe
