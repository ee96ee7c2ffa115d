"""The game as reinforcement-learning environments."""

from typing import TYPE_CHECKING, Any

from navalrogue.errors import require
from navalrogue_envs.achievements import ACHIEVEMENTS, EXPEDITION_ACHIEVEMENTS, crafter_score
from navalrogue_envs.observation import EXPEDITION_FEATURE_NAMES, FEATURE_NAMES, decode
from navalrogue_envs.rewards import PRESETS, TERMS
from navalrogue_envs.variants import VARIANTS, with_actions

if TYPE_CHECKING:
    from stable_baselines3.common.vec_env import VecEnv

    from navalrogue_envs.parallel import NavalRogueParallelEnv

__all__ = [
    "ACHIEVEMENTS",
    "EXPEDITION_ACHIEVEMENTS",
    "EXPEDITION_FEATURE_NAMES",
    "FEATURE_NAMES",
    "PRESETS",
    "TERMS",
    "VARIANTS",
    "crafter_score",
    "decode",
    "make_sb3",
    "parallel_env",
    "with_actions",
]


def make_sb3(env_id: str, num_envs: int = 64, **keywords: Any) -> "VecEnv":
    """A native stable-baselines3 `VecEnv` that reports episodes. It takes the keywords of `gym.make_vec`."""
    env: VecEnv = require("navalrogue_envs.sb3", "train").NavalRogueVecEnv(env_id, num_envs, **keywords)
    return env


def parallel_env(env_id: str = "Duel", **keywords: Any) -> "NavalRogueParallelEnv":
    """A PettingZoo environment in which every ship is an agent: Duel, Skirmish, BossFleet or TeamBattle.

    In Expedition the agents are the player and its allies.
    """
    module = require("navalrogue_envs.parallel", "pettingzoo")
    env: NavalRogueParallelEnv = module.NavalRogueParallelEnv(env_id, **keywords)
    return env
