"""What can sail a ship from inside an environment: a tree, a policy, or any object with `act`."""

import inspect
import os
from pathlib import Path
from typing import Any

from navalrogue.ai import Tree, load_tree, shipped_trees
from navalrogue.batch.pilots import make_pilot
from navalrogue.errors import NavalRogueError, unknown
from navalrogue_envs.policies import load_policy, pretrained_policies
from navalrogue_envs.policies.sb3_models import adopt_sb3, is_sb3_model, load_sb3
from navalrogue_envs.random_agent import RandomAgent


def shipped_names() -> list[str]:
    return ["random", *shipped_trees(), *pretrained_policies()]


def find_stored(name: str | os.PathLike[str]) -> Any:
    """The agent that is shipped under this name or kept at this path, or None. It imports nothing."""
    text = os.fspath(name)
    if name == "random":
        return RandomAgent()
    if name in shipped_trees() or Path(text).suffix.lower() == ".xml":
        return load_tree(name)
    if Path(text).suffix.lower() == ".zip":
        return load_sb3(name)
    exists = text and os.path.exists(text)  # noqa: PTH110 (Path.exists raises on a name that is too long)
    return load_policy(name) if exists or name in pretrained_policies() else None


def checked_actor(candidate: Any) -> Any:
    """An object with `act` as it is, and a stable-baselines3 model as one."""
    if is_sb3_model(candidate):
        return adopt_sb3(candidate)
    try:
        inspect.signature(candidate.act).bind("obs", "mask", "episode_start")
    except (AttributeError, TypeError, ValueError):
        raise NavalRogueError(
            f"an agent needs act(obs, mask, episode_start), which {candidate!r:.80} does not have"
        ) from None
    return candidate


def agent_name(agent: Any) -> str:
    """What results call an agent or an opponent, given as it is loaded."""
    if isinstance(agent, str | os.PathLike):
        return str(os.fspath(agent))
    return str(getattr(agent, "name", None) or getattr(agent, "__name__", type(agent).__name__))


def load_opponent(opponent: Any) -> Tree:
    """Saved games and runs name their opponents, so no name ever imports a module."""
    found = find_stored(opponent) if isinstance(opponent, str | os.PathLike) else opponent
    if found is None:
        raise NavalRogueError(
            f"{unknown('opponent', agent_name(opponent), shipped_names())} "
            "Or give an XML file, or a run folder or policy file that exists."
        )
    return found if isinstance(found, Tree) else make_pilot(agent_name(opponent), checked_actor(found))


def lasting_name(opponent: str | os.PathLike[str]) -> str:
    """A name that finds the same opponent from any working directory."""
    text = os.fspath(opponent)
    is_path = opponent not in shipped_names() and os.path.exists(text)  # noqa: PTH110
    return str(Path(text).resolve()) if is_path else text
