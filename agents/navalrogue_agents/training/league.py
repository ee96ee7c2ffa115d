"""Self-play: the run's own checkpoints join its opponents."""

from collections.abc import Mapping
from pathlib import Path

from navalrogue.errors import NavalRogueError
from navalrogue_agents.training.runs import CHECKPOINTS
from navalrogue_envs.episodes import MAX_OPPONENTS

PAST_POLICIES = 4
PAST_SHARE = 0.5  # of the episodes


def self_play_pool(opponent: str | Mapping[str, float], *folders: Path) -> dict[str, float]:
    """The given opponents, with the latest checkpoint in these run folders and others spread over their past."""
    given = {opponent: 1.0} if isinstance(opponent, str) else dict(opponent)
    if len(given) + PAST_POLICIES > MAX_OPPONENTS:
        raise NavalRogueError(f"self-play leaves room for {MAX_OPPONENTS - PAST_POLICIES} other opponents")
    by_steps = {path.name: path for folder in folders for path in (folder / CHECKPOINTS).glob("*.safetensors")}
    past = [str(by_steps[name].resolve()) for name in sorted(by_steps, reverse=True)]
    count = min(len(past), PAST_POLICIES)
    weight = sum(given.values()) * PAST_SHARE / (1 - PAST_SHARE)
    return given | {past[rank * len(past) // count]: weight / count for rank in range(count)}
