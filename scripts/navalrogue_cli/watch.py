"""`navalrogue watch`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from navalrogue_cli import windowed
from navalrogue_cli.options import AGENT_HELP, Config, Level, Seed

if TYPE_CHECKING:
    from navalrogue.play.app import App


def open_watch(
    agent: str,
    env: str | None = None,
    opponent: str = "corsair",
    level: int = 0,
    seed: int = 0,
    config: Path | None = None,
    speed: float = 1.0,
    record: Path | None = None,
    terrain: str | None = None,
    ship: str | None = None,
    allies: int | None = None,
    ally: str | None = None,
) -> "App":
    from navalrogue.ai import Tree
    from navalrogue.errors import whole_number
    from navalrogue.play.match import Setup
    from navalrogue.play.screens.loading import launching
    from navalrogue.play.screens.watching import Watching
    from navalrogue.state import LAST_LEVEL
    from navalrogue_agents.matches import AgentMatch
    from navalrogue_cli.agents import load_agents, trained_env
    from navalrogue_envs.opponents import load_opponent
    from navalrogue_envs.scenarios import find_scenario

    windowed.check_speed(speed)
    for captain in filter(None, (opponent, ally)):
        load_opponent(captain)
    (player,) = load_agents([agent], seed)
    is_tree = isinstance(player, Tree)
    allies = windowed.ally_count(allies, ally, config)
    usual = "Expedition" if ship or allies else "Voyage" if is_tree else None
    scenario = find_scenario(env or usual or trained_env([player]))
    settings = windowed.settings_for(scenario.name, config, terrain, ship, allies)
    setup = Setup(
        env=scenario.name,
        level=whole_number("--level", level, 0, LAST_LEVEL),
        seed=whole_number("--seed", seed, 0),
        opponent=opponent,
        ally=windowed.ally_for(settings, ally),
        agent=agent,
        config=settings.model_dump(),
    )
    debugger = "ticked nodes" if is_tree else "hidden"
    return windowed.open_window(
        lambda app: launching(
            app, lambda: AgentMatch(setup, player), lambda match: Watching(app, match, speed, debugger, record)
        )
    )


def watch(
    agent: Annotated[str, Argument(metavar="AGENT", help=AGENT_HELP)],
    env: Annotated[
        str | None,
        Option(
            "--env",
            metavar="NAME",
            help="[default: Expedition with a ship or allies, Voyage for a tree, a policy's own, otherwise Duel]",
        ),
    ] = None,
    opponent: Annotated[str, windowed.OPPONENT] = "corsair",
    terrain: windowed.Terrain = None,
    ship: windowed.Ship = None,
    allies: windowed.Allies = None,
    ally: windowed.Ally = None,
    level: Level = 0,
    seed: Seed = 0,
    config: Config = None,
    speed: windowed.Speed = 1.0,
    record: windowed.Record = None,
) -> None:
    """Watch an agent play level after level, and debug its tree live."""
    windowed.require_window()
    open_watch(agent, env, opponent, level, seed, config, speed, record, terrain, ship, allies, ally).run()
    windowed.finish()
