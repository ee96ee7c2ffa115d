"""A naval roguelite. Importing it registers the `NavalRogue/...-v0` Gymnasium environments."""

import gymnasium

from navalrogue.errors import NavalRogueError

__all__ = ["ENVIRONMENTS", "NavalRogueError"]

ENVIRONMENTS = ("Navigate", "Duel", "Skirmish", "BossFleet", "Voyage", "Campaign", "Expedition")

for _name in ENVIRONMENTS:
    gymnasium.register(
        f"NavalRogue/{_name}-v0",
        entry_point="navalrogue_envs.single:NavalRogueEnv",
        vector_entry_point="navalrogue_envs.vector:NavalRogueVectorEnv",
        order_enforce=False,  # the environment does
        disable_env_checker=True,  # the tests run the full checker
        kwargs={"scenario": _name},
    )
