"""`navalrogue play`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from navalrogue_cli import windowed
from navalrogue_cli.options import Config

if TYPE_CHECKING:
    from navalrogue.config import Config as Changes
    from navalrogue.play.app import App


def open_game(first: str = "", config: "Changes" = None, record_to: Path | None = None, **presets: Any) -> "App":
    """The window, about to show the main menu or what `first` names. `presets` are the menus' choices, or None."""
    from navalrogue.play.screens.starts import Options
    from navalrogue.play.screens.title import open_title
    from navalrogue_agents.matches import AgentMatch
    from navalrogue_envs.policies import load_policy, pretrained_policies
    from navalrogue_envs.scenarios import default_settings

    enemies = [name for name in pretrained_policies() if load_policy(name).description.seat == "enemy"]
    given = {name: value for name, value in presets.items() if value is not None}
    options = Options(AgentMatch, default_settings("Expedition"), enemies, given, config, record_to)
    return windowed.open_window(lambda app: open_title(app, options, first))


def _play_environment(name: str, level: int | None, record: Path | None, **keywords: Any) -> None:
    """The loop that a user would write. It takes the person's keys and volume, and writes no profile."""
    import secrets

    import gymnasium

    from navalrogue.play.match import Setup
    from navalrogue.play.stored.profile import ProfileStore, home_folder
    from navalrogue.play.stored.recorder import Recorder
    from navalrogue.play.viewer import KeyboardAgent
    from navalrogue_cli.terminal import err, out
    from navalrogue_envs.scenarios import find_scenario

    scenario = find_scenario(name)
    windowed.require_display()
    with gymnasium.make(scenario.env_id, render_mode="human", frame_skip=1, **keywords) as env:
        keyboard = KeyboardAgent(env, ProfileStore(home_folder(), err.print).profile.preferences)
        simulation = env.get_wrapper_attr("simulation")
        while True:
            with err.status("Compiling or loading the game"):
                _, info = env.reset(seed=(seed := secrets.randbits(31)), options={"level": level})
            config = simulation.settings.model_dump()
            sailors = {"opponent": keywords["opponent"], "ally": keywords["ally"] or ""}
            setup = Setup(env=scenario.name, level=info["level"], seed=seed, config=config, **sailors)
            recorders, total, ended = [Recorder(setup, simulation.batch)], 0.0, False
            while keyboard.open and not ended:
                _, reward, terminated, truncated, info = env.step(action := keyboard.act())
                total, ended = total + float(reward), terminated or truncated
                if not recorders[-1].add(action):
                    recorders.append(Recorder(setup, simulation.batch))
            for recorder in recorders if record else ():
                out.print(f"Replay saved as {recorder.save(record or Path())}")
            if ended:
                out.print(f"Level {setup.level}: {info['outcome']}, reward {total:.2f}")
            if not keyboard.wait_for_next():
                return


def play(
    env: Annotated[
        str | None,
        Option("--env", metavar="NAME", help="Play an environment as agents do, with no menus or profile."),
    ] = None,
    level: Annotated[
        int | None, Option("--level", metavar="N", help="The level.  [default: as last chosen]")
    ] = None,
    expedition: Annotated[bool, Option("--expedition", help="Go to fitting out an expedition.")] = False,
    tutorial: Annotated[bool, Option("--tutorial", help="Go to the tutorial.")] = False,
    opponent: Annotated[str | None, windowed.OPPONENT] = None,
    terrain: windowed.Terrain = None,
    ship: windowed.Ship = None,
    allies: windowed.Allies = None,
    ally: windowed.Ally = None,
    config: Config = None,
    new: Annotated[bool, Option("--new", help="Set sail at once, without the menus.")] = False,
    record: windowed.Record = None,
) -> None:
    """Play the game. --ship, --allies and --ally are for an expedition, and imply one."""
    from navalrogue.errors import NavalRogueError, whole_number
    from navalrogue.state import LAST_LEVEL
    from navalrogue_envs.opponents import load_opponent

    windowed.require_window()
    if level is not None:
        whole_number("--level", level, 0, LAST_LEVEL)
    for captain in filter(None, (opponent, ally)):
        load_opponent(captain)
    fits_out = expedition or (not env and (ship, allies, ally) != (None, None, None))
    if fits_out + tutorial + bool(env) > 1:
        raise NavalRogueError("choose one of --env, --tutorial and an expedition")
    allies = windowed.ally_count(allies, ally, config)
    settings = windowed.settings_for(env or ("Expedition" if fits_out else "Voyage"), config, terrain, ship, allies)
    if env:
        ally = windowed.ally_for(settings, ally) or None
        _play_environment(env, level, record, opponent=opponent or "corsair", ally=ally, config=settings)
    else:
        first = ("expedition" if new else "fitting out") if fits_out else "tutorial" if tutorial else "voyage" * new
        ship = ship and settings.roster.player
        terrain = terrain and (terrain.lower() if [terrain.lower()] == settings.terrain else terrain)
        sailors = {"opponent": opponent, "ally": ally, "allies": allies}
        open_game(first, config, record, level=level, terrain=terrain, ship=ship, **sailors).run()
    windowed.finish()
