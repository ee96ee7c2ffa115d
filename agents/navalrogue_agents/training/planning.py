"""Turns a caller's choices into a checked `Run`, either new or going on from an earlier one."""

import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from pydantic import ValidationError

from navalrogue.config import Config, load_settings
from navalrogue.errors import NavalRogueError, whole_number
from navalrogue.layouts import Layout
from navalrogue_agents.evaluation import MAX_SEED
from navalrogue_agents.training.recipes import Recipe, Schooling, amend, default_recipe, default_schooling
from navalrogue_agents.training.runs import Budget, Run
from navalrogue_agents.training.seeding import shape_of
from navalrogue_envs.levels import Levels, level_range
from navalrogue_envs.opponents import lasting_name
from navalrogue_envs.policies import Policy
from navalrogue_envs.policies.storage import complaints
from navalrogue_envs.rewards import TERMS, Reward, weights_of
from navalrogue_envs.scenarios import default_settings, find_scenario
from navalrogue_envs.simulation import Simulation

NO_TREE = "none"


class Choices(NamedTuple):
    """None leaves a choice at its default, or as it was in the run being resumed."""

    steps: int | None = None
    seconds: float | None = None
    seed: int | None = None
    seat: str | None = None
    self_play: bool | None = None
    opponent: Any = None
    reward: Reward | None = None
    config: Config = None
    levels: Levels | None = None
    recipe: Mapping[str, Any] | None = None
    imitate: Any = None
    curriculum: Mapping[str, Any] | None = None
    start_from: str | os.PathLike[str] | None = None


def _lasting(tree: Any) -> str:
    """A name that finds the same tree or policy from any working directory."""
    if not isinstance(tree, str | os.PathLike):
        raise NavalRogueError(f"a run takes a tree or a policy by its name or path, not {tree!r:.80}")
    return lasting_name(tree)


def _opponent(given: Any) -> str | dict[str, float]:
    if isinstance(given, list | tuple):
        given = {tree: given.count(tree) for tree in given}
    return (
        {_lasting(tree): share for tree, share in given.items()} if isinstance(given, Mapping) else _lasting(given)
    )


def _weights(reward: Reward) -> dict[str, float] | None:
    return None if callable(reward) else dict(zip(TERMS, weights_of(reward), strict=True))


def _curriculum(given: Any) -> dict[str, float]:
    """Shares may be text, as a command line gives them."""
    try:
        shares = {name: float(share) for name, share in given.items()}
    except (AttributeError, TypeError, ValueError):
        raise NavalRogueError(f"a curriculum maps environments to numbers, not {given!r:.80}") from None
    if not all(share >= 0 for share in shares.values()) or sum(shares.values()) > 1 + 1e-9:
        raise NavalRogueError(f"a curriculum's shares must not be negative or add up to more than 1: {shares}")
    return {find_scenario(name).name: share for name, share in shares.items()}


def _chosen(run: Run, choices: Choices) -> Run:
    values: dict[str, Any] = {"recipe": amend(run.recipe, choices.recipe or {})}
    if choices.steps is not None or choices.seconds is not None:
        values["budget"] = {"steps": choices.steps, "seconds": choices.seconds}
    if choices.seed is not None:
        values["seed"] = whole_number("seed", choices.seed, 0, MAX_SEED)
    values |= {name: value for name in ("seat", "self_play") if (value := getattr(choices, name)) is not None}
    if choices.opponent is not None:
        values["opponent"] = _opponent(choices.opponent)
    if choices.reward is not None:
        values["reward"] = _weights(choices.reward)
    if choices.imitate == NO_TREE:
        values["imitate"] = None
    elif choices.imitate is not None:
        values["imitate"] = _lasting(choices.imitate)
    if choices.curriculum is not None:
        values["curriculum"] = _curriculum(choices.curriculum)
    if choices.levels is not None:
        span = level_range(choices.levels)
        values["levels"] = choices.levels if isinstance(choices.levels, str) else (span.start, span.stop, span.step)
    if values.get("seat", run.seat) == "enemy":
        for name in ("imitate", "curriculum"):
            if values.get(name, getattr(run, name)):
                raise NavalRogueError(f"the enemy seat cannot train with --{name}")
    try:
        return Run(**dict(run) | values)
    except ValidationError as error:
        raise NavalRogueError(complaints(error).replace("budget.", "")) from None


def _fitted(recipe: Recipe, changes: Mapping[str, Any], start: Policy, layout: Layout) -> Recipe:
    """With the policy's shape and step, and with those of its features and branches that the layout has."""
    shape, description = shape_of(start), start.description
    recipe = amend(recipe, shape | {"frame_skip": description.frame_skip, "symmetric": False} | dict(changes))
    if recipe.symmetric:
        raise NavalRogueError("cannot start from a policy with symmetric=true, which would change its weights")
    for name, size in shape.items():
        if getattr(recipe, name) != size:
            raise NavalRogueError(f"cannot start from a policy of {name} {size} with another {name}")
    features = [
        *recipe.features,
        *(feature.name for feature in layout.features if feature.name in description.features),
    ]
    branches = [*recipe.branches, *(name for name in description.branches if name in layout.branches)]
    return amend(recipe, {"features": list(dict.fromkeys(features)), "branches": list(dict.fromkeys(branches))})


def new_run(env: str | None, choices: Choices, start: Policy | None) -> Run:
    if env is None:
        raise NavalRogueError("name an environment to train on, or a run to resume")
    name = find_scenario(env).name
    settings = load_settings(choices.config, default_settings(name))
    layout = Simulation(name, config=settings.model_dump()).layout
    recipe = default_recipe(name, settings, layout)
    schooling = default_schooling(name)
    changes = choices.recipe or {}
    if choices.seat == "enemy":
        schooling = Schooling()
    recipe = amend(recipe, changes) if start is None else _fitted(recipe, changes, start, layout)
    defaults = Run(
        env=name,
        opponent="corsair",
        reward=_weights(schooling.reward),
        config=settings.model_dump(),
        levels="train",
        seed=0,
        recipe=recipe,
        features=recipe.feature_names(layout),
        budget=Budget(steps=recipe.steps),
        imitate=schooling.imitate,
        curriculum=dict(schooling.curriculum),
    )
    if start is not None:
        defaults.seeded, defaults.commands = True, list(start.description.commands)
        defaults.imitated = start.description.imitated
    return _chosen(defaults, choices._replace(recipe=None))


def resumed_run(earlier: Run, env: str | None, choices: Choices) -> Run:
    if env is not None and find_scenario(env).name != earlier.env:
        raise NavalRogueError(f"cannot resume on {env}: the run trained on {earlier.env}")
    if choices.start_from is not None:
        raise NavalRogueError("give --resume or --start-from, not both: a resumed run has its weights")
    if earlier.reward is None and choices.reward is None:
        raise NavalRogueError("the run trained on a reward function: give the reward again to resume it")
    run = _chosen(earlier, choices)
    run.config = load_settings(choices.config, load_settings(earlier.config)).model_dump()
    for name in ("features", "branches", "width", "depth", "symmetric"):
        if getattr(run.recipe, name) != getattr(earlier.recipe, name):
            raise NavalRogueError(f"cannot resume with other {name}: the networks are built on them")
    layout = Simulation(run.env, config=run.config).layout
    if missing := {*run.features, *run.recipe.branches} - {*dict(layout.features), *layout.branches}:
        raise NavalRogueError(f"cannot resume: the environment has no {min(missing)!r}")
    if run.budget.share_spent == 1:
        raise NavalRogueError("the run has finished: give --steps or --seconds to train it further")
    return run
