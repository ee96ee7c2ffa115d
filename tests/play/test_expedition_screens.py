"""The expedition and the tutorial in the game's window."""

import pygame
import pytest

from expeditions import CONTENT, carry
from navalrogue.config import load_settings
from navalrogue.expedition_state import Business, SiteKind
from navalrogue.kernels.bits import members
from navalrogue.play.choices import SIZES, voyage_settings
from navalrogue.play.glossary import Glossary, ability_text
from navalrogue.play.hud.chart import marks_of
from navalrogue.play.hud.log import Log
from navalrogue.play.hud.quest import warnings
from navalrogue.play.stored.profile import Choices
from navalrogue.play.stored.saves import list_saves
from navalrogue.play.tutorial import LESSONS
from navalrogue.play.ui.canvas import Canvas
from navalrogue.rules.events import report
from navalrogue.state import EventKind
from navalrogue_cli import play
from navalrogue_cli.main import main
from navalrogue_envs.scenarios import default_settings

CALM = {"weather": {"squalls": 0, "fogs": 0}, "director": {"on": False}, "enemies": {"per_port": 0}}
GALLEON = CALM | CONTENT | {"roster": {"player": "galleon"}, "abilities": {"brace": {"energy": 10.0}}}


def set_out(drive, config=GALLEON, **presets):
    return drive(config=config, **presets).choose("New expedition").choose("Set sail")


def said(game):
    return "\n".join(line.text for line in game.app.screens[1].run.view.log.lines)


def test_the_menus_choose_ship_allies_captain_and_terrain_and_keep_them(drive):
    game = drive(config=CALM | CONTENT).choose("Terrain").choose("Terrain").choose("New expedition")
    game.press("left", "down", "left", "down", "right", "down", "left").choose("Set sail")
    for _ in range(2):
        match, kits = game.screen.run.match, game.world.expedition.kits
        classes, last = list(match.setup.config["classes"]), game.world.rules.ship_count - 1
        assert (classes[kits[0].vessel], classes[kits[last].vessel]) == ("galleon", "sloop")
        assert (game.world.rules.ally_count, match.setup.config["terrain"]) == (4, ["cellular"])
        assert match.batch.tree_of(0, last).name == match.setup.ally != "admiral"
        game.app.close()
        game = drive(config=CALM | CONTENT).choose("Continue")
    assert drive(config=CALM).screen.choices.ship == "frigate"  # the galleon is not in these settings


def test_keys_gamepad_and_mouse_order_shot_and_abilities(drive):
    game = set_out(drive)
    kit, (round_shot, ice), (oars, brace) = game.world.expedition.kits[0], (0, 4), (0, 1)
    assert [game.press("tab").wait(0.1) and kit.shot for _ in range(2)] == [ice, round_shot]
    assert game.press("x").wait(0.1) and (kit.acting, kit.ability) == (True, brace)
    assert game.wait(4).pad("leftshoulder", "b").wait(0.1) and (kit.shot, kit.acting, kit.ability) == (
        ice,
        True,
        oars,
    )
    assert game.wait(4).pad("rightshoulder", "b").wait(0.1) and (kit.acting, kit.ability) == (True, brace)
    game.click(game.screen.run.view._slots["shot", 1].center).wait(0.2)
    assert kit.shot == round_shot and game.ship.tally.volleys == 0


def test_closing_a_menu_with_the_gamepad_uses_no_ability(drive):
    game = set_out(drive).pad("start", "b").wait(0.2)
    assert game.showing == "Sailing" and not game.world.expedition.kits[0].deeds.abilities_used


def test_a_port_restocks_refits_and_signs_and_each_is_saved(drive, home):
    deliveries = {kind: {"weight": 0.0} for kind in ("bounty", "salvage")}
    game = set_out(drive, GALLEON | {"business": {"refit_gold": 100}, "contracts": deliveries}).wait(1.1)
    game.world.expedition.kits[0].stock[4] = 2
    assert game.dock(500).item("Restock shot").value == "12 gold"
    game.choose("Restock shot").choose("Sign contract").choose("Refits").press("down", "return", "escape")
    (saved,), _ = list_saves(home / "saves")
    kit = saved.world["expedition"]["kits"][0, 0]
    assert (game.ship.gold, kit["stock"][4], kit["refits"]) == (388, 5, 1 << Business.DEEP_MAGAZINE)
    assert kit["charter"]["gold"] and not game.item("Sign contract").enabled
    assert said(game).endswith("Shot restocked\nContract signed\nFitted deep magazine")


def test_the_chart_shows_a_site_only_once_it_is_known_and_a_pilot_speaks_in_the_log(drive):
    game = set_out(drive, GALLEON | {"sailing": {"sight_m": 50.0}, "sites": {"guides": 3, "wrecks": 4}}).wait(0.1)
    view, expedition = game.screen.run.view, game.world.expedition
    assert [mark.icon for mark in marks_of(view.world, view.ship)] == ["skull", *["key"] * 4, "ship"]
    pilot = next(n for n in members(expedition.sites_left) if expedition.sites[n].kind == SiteKind.GUIDE)
    carry(game.world, expedition.sites[pilot].position_m)
    assert "Pilot: “There is a" in said(game.wait(2.2))
    assert {mark.icon for mark in marks_of(view.world, view.ship)} & {"wreck", "whirlpool", "anchor"}


def test_the_log_has_words_for_each_event_but_not_for_what_happens_out_of_sight(drive):
    game = set_out(drive)
    world, glossary = game.world, game.screen.run.view.glossary

    def words(kind, ship):
        report(world, kind, ship, world.ships[ship].position_m, 0.0, 1.0)
        (log := Log(glossary)).note(world, world.events[world.event_count - 1])
        return bool(log.lines)

    new = [kind for kind in EventKind if kind >= EventKind.ABILITY]
    assert [kind.name for kind in new if not words(kind, 0)] == ["SHELL_BURST", "PARRY"]  # which are seen
    assert {kind.name for kind in (*new, EventKind.SINKING, EventKind.LOOT) if words(kind, 1)} == {
        *("KEY_TAKEN", "LAGOON_OPEN", "REINFORCEMENT", "WIND_SHIFT", "STORM_CLOSING")
    }


def test_the_weather_and_the_storm_give_warning(drive):
    everywhere = {"squalls": 1, "squall_m": 5000.0, "fogs": 1, "fog_m": 5000.0, "strain_per_s": 0.1}
    config = GALLEON | {"weather": everywhere, "storm": {"start_s": 4.0, "end_s": 5.0, "eye_m": 50.0}}
    game = set_out(drive, config | {"night": {"day_s": 12.0}})
    view = game.wait(1.5).screen.run.view
    assert [text for *_, text in warnings(view.world, view.ship)] == [
        *("A storm closes in 0:02", "Squall", "Fog: sight is short")
    ]
    storm, *others = (text for *_, text in warnings(game.hold("w", 5) and view.world, view.ship))
    assert storm.startswith("In the storm: sail")
    assert others == ["Squall: furl to half sail", "Fog: sight is short", "Night: sight is short"]


def test_the_brightness_setting_lightens_the_night(drive):
    game = set_out(drive, GALLEON | {"night": {"day_s": 10.0}}).wait(5.1)
    lights = []
    for share in (0.0, 1.0):
        game.app.prefer("brightness", share)
        game.screen.run.view.draw(Canvas(surface := pygame.Surface((160, 90), depth=32)), 0, hud=False)
        lights.append(sum(pygame.transform.average_color(surface)[:3]))
    assert lights[1] > 1.2 * lights[0]


def test_rows_that_settings_add_are_described_from_their_figures():
    ram = {"duration_s": 3.0, "speed": 0.5, "absorbs": 0.25}
    glossary = Glossary(settings := load_settings(CONTENT | {"abilities": {"ram": ram}}))
    assert glossary.shot_text(settings.shots["ice"]) == "Frozen for 60 s (speed \N{MINUS SIGN}50%)"
    assert ability_text(settings.abilities["ram"]) == "For 3 s: absorbs damage up to 25% of the hull, speed +50%"
    assert glossary.shots_against(settings.classes["galleon"], weak=False) == "ice"


def test_every_screen_of_an_expedition_draws_with_full_tables_in_any_window(drive):
    usual = load_settings()
    shots, abilities = (
        {f"{kind}_{'w' * 25}{n}": {} for n in range(8 - len(table))}
        for kind, table in (("s", usual.shots), ("a", usual.abilities))
    )
    ark = {"shots": [*usual.shots, *shots], "abilities": [*usual.abilities, *abilities]}
    config = {"shots": shots, "abilities": abilities, "classes": {"ark": ark}, "roster": {"player": "ark"}}
    game = drive(config=config | {"allies": {"count": 4}})
    for step, screen in (
        (lambda: game.choose("New expedition"), "FittingOut"),
        (lambda: game.choose("Set sail").wait(1.1), "Sailing"),
        (lambda: game.press("m"), "ChartScreen"),
        (lambda: game.press("m", "escape").choose("Your ship"), "ClassScreen"),
        (lambda: game.press("escape", "escape").dock(), "Port"),
        (lambda: game.choose("Refits"), "Refits"),
    ):
        assert step().showing == screen
        for size in ((1, 1), (200, 20), (30, 300)):
            (surface := pygame.Surface(size)).fill("magenta")
            game.screen.draw(Canvas(surface))
            assert surface.get_at((0, 0)) != pygame.Color("magenta")
    slots = game.press("escape", "escape").screen.run.view._slots
    assert len(slots) == 16 and all(324 < rect.x < rect.right < 1152 for rect in slots.values())
    assert game.sink(1).choose("New expedition").world.expedition.barred


def test_a_larger_sea_gives_more_time_before_the_storm():
    usual = default_settings("Expedition")
    vast = voyage_settings(Choices(size="Vast"), [], None, usual)
    assert vast["storm"]["start_s"] == usual.storm.start_s * SIZES["Vast"][0] / usual.world.size_cells
    assert voyage_settings(Choices(size="Vast", terrain="tutorial"), [], None, usual)["storm"] == dict(usual.storm)


def test_the_tutorial_waits_at_each_lesson_until_it_is_done(drive, home):
    game = drive().choose("Tutorial")
    world = game.world

    def sink_the_enemy():
        for _ in range(20):
            enemy = world.ships[1]
            carry(world, enemy.position_m - 70j * game.ship.heading)
            game.press("q").wait(4.2)
            if not enemy.durability:
                return

    deeds = (
        *(lambda: game.hold("a", 0.2), lambda: game.hold("w", 2), lambda: game.hold("s", 2)),
        lambda: game.press("space"),
        lambda: carry(world, 580 + 830j) or game.press("space"),
        *(lambda: game.hold("e", 0.2), lambda: game.press("tab"), lambda: game.press("z"), sink_the_enemy),
        lambda: carry(world, world.crates[1].position_m),
        lambda: carry(world, world.ports[0].berth_m),
        lambda: game.press("f").choose("Upgrades").press("return", "escape", "escape"),
        lambda: carry(world, LESSONS[-1].goal_m(world)) or game.wait(8),
    )
    for number, deed in zip(range(len(LESSONS)), deeds, strict=True):
        assert game.wait(1.5).screen.number == number, LESSONS[number].title
        deed()
        game.wait(2)
    assert game.showing == "Taught" and game.press("return").showing == "Title"
    assert not (home / "saves").exists() and not game.app.profile.records.voyages


@pytest.mark.parametrize(
    ("words", "screen", "choices"),
    [
        ("--tutorial", "Teaching", {}),
        ("--expedition --terrain Voronoi", "FittingOut", {"terrain": "voronoi"}),
        ("--ship Junk --ally random --new", "Sailing", {"ship": "junk", "allies": 1, "ally": "random"}),
    ],
)
def test_the_command_line_presets_the_menus(drive, monkeypatch, words, screen, choices):
    opened = []
    monkeypatch.setattr("navalrogue.play.app.App.run", lambda app: opened.append(drive(app).settle()))
    with pytest.raises(SystemExit, match="0"):
        main(["play", *words.split()])
    assert opened[0].showing == screen and choices.items() <= dict(opened[0].app.screens[0].choices).items()


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ("--ship slop", "did you mean 'sloop'"),
        ("--allies 5", "--allies must be an integer from 0 to 4"),
        ("--ally admirl", "did you mean 'admiral'"),
        ("--terrain perlim", "did you mean 'perlin'"),
        ("--tutorial --expedition", "choose one of"),
    ],
)
def test_bad_options_are_refused_before_a_window_opens(monkeypatch, capsys, words, complaint):
    monkeypatch.setattr(play, "open_game", pytest.fail)
    with pytest.raises(SystemExit, match="1"):
        main(["play", *words.split()])
    assert complaint in capsys.readouterr().err
