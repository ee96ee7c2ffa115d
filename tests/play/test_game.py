"""The game's screens, driven in this process. `test_real_window.py` does it through an X server."""

import errno
import os

import numpy as np
import pygame
import pytest

from driving import post_key
from navalrogue.play.screens.loading import Loading
from navalrogue.play.sound import Sound
from navalrogue.play.stage import Governor
from navalrogue.play.stored.profile import FILES, Preferences, ProfileStore, read_profile
from navalrogue.play.stored.replays import load_replay
from navalrogue.play.stored.saves import list_saves
from navalrogue.play.synth import effects, music
from navalrogue.play.ui import theme
from navalrogue.play.ui.canvas import Canvas
from navalrogue.state import EventKind, Side
from navalrogue.upgrades import WARES
from tree_files import write_tree


def at_sea(drive, **options):
    return drive(**options).choose("New voyage")


def on_disk(home):
    return ProfileStore(home, pytest.fail).profile


def test_keys_give_the_orders_that_agents_give(drive):
    game = at_sea(drive)
    heading = game.ship.heading
    assert (game.hold("a", 0.5).ship.heading / heading).imag > 0
    assert game.hold("w", 0.5).ship.sail > 0
    assert game.press("e").wait(0.15).ship.tally.volleys == 1  # a tap shorter than a tick still fires
    assert game.press("space").wait(1).ship.anchored
    assert not game.press("space").wait(1).ship.anchored


def test_the_game_keeps_its_speed_at_any_frame_rate(drive):
    game = at_sea(drive)
    for frames_per_s in (4, 25):
        before = game.world.tick
        for _ in range(frames_per_s):
            game.app.frame(1 / frames_per_s)
        assert abs(game.world.tick - before - 20) <= 1


@pytest.mark.parametrize(("full_s", "least", "most"), [(0.009, 720, 720), (0.04, 330, 420), (1.0, 270, 270)])
def test_a_slow_machine_draws_fewer_rows(full_s, least, most):
    governor = Governor()
    for _ in range(300):
        picture_s = full_s * governor.share(720) ** 2
        governor.note(picture_s, picture_s + 0.002, 720)
    assert least <= round(governor.share(720) * 720) <= most
    for _ in range(2000):
        picture_s = 0.005 * governor.share(720) ** 2
        governor.note(picture_s, picture_s + 0.002, 720)
    assert governor.share(720) == 1


def test_the_main_menu_sets_level_world_difficulty_and_opponent(drive, home):
    game = drive(level=None).press("down", "down", "down", "4", "2", "7", "backspace")
    game.press("down", "left", "down", "down", "right", "down", "right", "right").choose("New voyage")
    rules, run = game.world.rules, game.screen.run
    assert (game.world.level, rules.terrain.size_cells, run.match.batch.tree_of(0, 1).name) == (42, 176, "admiral")
    savage = rules.classes[1].ball_damage
    game.press("escape").choose("Save and leave").choose("Difficulty").choose("New voyage")
    assert game.world.rules.classes[1].ball_damage < savage and game.ship.gold > 0
    assert on_disk(home).choices.model_dump(include={"level", "size", "difficulty", "opponent"}) == {
        "level": 42,
        "size": "Small",
        "difficulty": "Calm",
        "opponent": "admiral",
    }


def test_a_gamepad_alone_sails_fires_and_buys(drive):
    game = drive().pad("a")
    for value in (30_000, 0):
        pygame.event.post(
            pygame.Event(pygame.CONTROLLERAXISMOTION, axis=pygame.CONTROLLER_AXIS_TRIGGERLEFT, value=value)
        )
        assert game.wait(0.2).ship.gun_side == (Side.PORT if value else Side.NONE)
    assert game.ship.tally.volleys == 1
    assert game.dock(1000).pad("b", "a", "a", "dpad_right", "dpad_down", "a").showing == "Upgrades"
    assert game.ship.wares == 1 << WARES.index("permanent_steering_speed")
    assert game.pad("b", "b", "y").showing == "ChartScreen"
    assert game.pad("y", "start").showing == "Pause"


def test_a_mouse_alone_sails_fires_and_repairs(drive):
    game = drive().choose("Settings").choose("Mouse steering")
    game.click(game.item("Volume").track.move(1, 0).midleft).choose("Back").choose("New voyage")
    assert game.app.profile.preferences.volume == 0
    assert game.wait(0.2).ship.tally.volleys == 0  # the menu's click is not an order
    game.mouse(pygame.MOUSEMOTION, (100, 400), buttons=(0, 0, 0))
    pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, y=1))
    ship = game.click((100, 400)).wait(0.3).ship
    assert ship.turning_radps > 0 and ship.sail > 0 and ship.tally.volleys == 1
    ship.durability -= 10
    game.dock(1000).choose("Set sail").click((640, 672)).choose("Repair hull")
    assert ship.durability == ship.max_durability and ship.gold < 1000


def test_a_rebound_key_is_kept_and_trades_places_with_its_old_owner(drive):
    game = drive().choose("Settings").choose("Keys").choose("Port guns").press("w")
    game.app.close()
    game = at_sea(drive)
    assert game.hold("q", 0.3).ship.sail > 0 and game.ship.tally.volleys == 0
    assert game.hold("w", 0.3).ship.tally.volleys == 1


def test_a_voyage_continues_where_it_was_closed(drive):
    game = at_sea(drive).hold("d", 1).dock(1000).choose("Upgrades").press("return", "escape", "escape").wait(1)
    before = game.world.tick, game.ship.position_m, game.ship.gold, game.ship.wares
    game.app.close()
    game = drive().choose("Continue")
    assert (game.world.tick, game.ship.position_m, game.ship.gold, game.ship.wares) == before and game.ship.wares


def test_a_purchase_is_on_disk_at_once(drive, home):
    game = at_sea(drive).dock(1000).choose("Upgrades").press("return", "right", "return")
    (saved,), _ = list_saves(home / "saves")
    assert on_disk(home).upgrades == ["reinforced_hull"]
    assert saved.world["ships"]["wares"][0, 0] == game.ship.wares == 0b100001


def test_what_cannot_be_afforded_is_not_sold(drive):
    game = at_sea(drive).dock(5).choose("Upgrades").press("return")
    assert (game.ship.wares, game.ship.gold) == (0, 5)


def test_a_full_disk_is_reported_and_play_goes_on(drive, home, monkeypatch):
    def no_room(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    game = at_sea(drive).dock(1000).choose("Upgrades").press("return")
    with monkeypatch.context() as full:
        full.setattr(os, "fsync", no_room)
        game.press("right", "return")
    assert "voyage is not saved" in game.notices and "No space left" in game.notices
    assert list_saves(home / "saves")[0][0].world["ships"]["wares"][0, 0] == 1
    game.app.close()
    assert on_disk(home).upgrades == ["reinforced_hull"]


def test_a_second_copy_cannot_take_a_voyage_that_is_being_sailed(drive):
    at_sea(drive).press("escape")
    second = drive().choose("Continue")
    assert second.showing == "Title" and "another copy" in second.notices


def test_damaged_files_are_reported_on_the_main_menu(drive, home):
    (home / "saves").mkdir(parents=True)
    for name in ("profile.json", "saves/old.nrsave"):
        (home / name).write_text("?")
    game = drive()
    assert "profile.json is damaged" in game.notices and "old.nrsave is damaged" in game.notices
    game.choose("New voyage").app.close()
    assert (home / "profile.json").read_text() == (home / "saves/old.nrsave").read_text() == "?"


def test_a_victorys_prize_waits_if_the_window_is_closed_and_is_given_once(drive, home):
    game = at_sea(drive)
    assert game.sink(game.world.fleet).press("escape").showing == "Spoils"
    game.app.close()
    game = drive().choose("Continue").wait(3)
    assert len(game.screen.items()) == 3 and game.press("return").showing == "Ending"
    assert len(on_disk(home).upgrades) == on_disk(home).records.victories == 1
    assert list_saves(home / "saves") == ([], [])


def test_abandoning_asks_twice(drive, home):
    game = at_sea(drive).press("escape").choose("Abandon voyage")
    assert game.showing == "Pause" and list_saves(home / "saves")[0]
    assert game.press("return").showing == "Title" and not list_saves(home / "saves")[0]


def test_a_voyage_whose_opponent_is_gone_can_be_removed(drive, home, tmp_path):
    path = write_tree(tmp_path, "<Doze/>")
    game = drive(opponent=str(path)).choose("New voyage").press("escape").choose("Save and leave")
    game.choose("New voyage").press("escape").choose("Save and leave")
    path.unlink()
    assert game.choose("Continue").showing == "Title" and path.name in game.notices
    assert game.press("delete").screen.saves[1:] and not game.press("delete").screen.saves[1:]
    assert not game.choose("Remove").choose("Sure?").screen.saves and list_saves(home / "saves") == ([], [])


@pytest.mark.parametrize("touchable", [True, False])
def test_an_upgrade_outlives_a_profile_that_is_never_writable(drive, home, monkeypatch, touchable):
    """It is kept in an empty file or, failing that, in the voyage's own."""
    home.mkdir()
    for name in FILES:
        (home / name).write_text("?")
    if not touchable:
        monkeypatch.setattr(ProfileStore, "_token", lambda store, key: home / "missing" / key)
    game = at_sea(drive).dock(1000).choose("Upgrades").press("right", "return", "escape", "escape")
    game.sink(1).app.close()
    for name in FILES:
        (home / name).unlink()
    game = drive()
    assert bool(game.screen.saves) != touchable
    if not touchable:
        assert game.choose("Continue").wait(3).choose("Main menu").screen.saves == []
    game.choose("World").app.close()
    assert read_profile(home / FILES[0]).upgrades == ["reinforced_hull"] and not list(home.glob("*.upgrade"))


def test_a_duel_keeps_nothing_and_can_be_recorded(drive, home, tmp_path):
    game = drive(record_to=tmp_path / "duel.nrreplay").choose("Quick duel").wait(1)
    assert game.sink(0b10).showing == "Ending"
    assert game.choose("Duel again").showing == "Sailing"
    assert load_replay(tmp_path / "duel.nrreplay").header.frames > 20
    assert on_disk(home).records.voyages == 0 and not (home / "saves").exists()


def test_a_port_tells_of_the_boss_and_the_log_notes_it(drive):
    game = at_sea(drive, config={"world": {"size_cells": 192}, "sailing": {"sight_m": 50.0}})
    view = game.screen.run.view
    game.dock().press("escape", "space").wait(1.1)
    assert game.ship.lookout.rumoured and any("black sails" in line.text for line in view.log.lines)


def test_a_hint_goes_for_good_once_followed(drive, home):
    game = at_sea(drive, config={"enemies": {"per_port": 0}}).wait(0.1)
    assert game.screen.hints.current == "steer"
    assert game.hold("a", 3.5).screen.hints.current != "steer"
    game.app.close()
    assert on_disk(home).hints_learned == ["steer"]


def test_losing_the_focus_pauses_and_lets_go_of_the_keys(drive):
    game = at_sea(drive)
    post_key("a")
    pygame.event.post(pygame.Event(pygame.WINDOWFOCUSLOST))
    assert game.settle().showing == "Pause"
    assert game.press("escape").wait(0.1).ship.turning_radps == 0


def test_settings_that_leave_no_playable_level_are_reported(drive):
    game = drive(config={"world": {"attempts": 1}, "ports": {"count": 2, "spacing_m": 20_000.0}}).choose(
        "New voyage"
    )
    assert game.showing == "Title" and "no chart drawn" in game.notices


WAYS = {
    "Loading": lambda game: game.app.push(Loading(game.app, [("Waiting", lambda: None)], pytest.fail)),
    "Title": lambda game: game,
    "SettingsScreen": lambda game: game.choose("Settings"),
    "KeysScreen": lambda game: game.choose("Settings").choose("Keys").choose("Anchor"),
    "Sailing": lambda game: game.choose("New voyage"),
    "Pause": lambda game: game.choose("New voyage").press("escape"),
    "ChartScreen": lambda game: game.choose("New voyage").press("m"),
    "Port": lambda game: game.choose("New voyage").dock(),
    "Upgrades": lambda game: game.choose("New voyage").dock().choose("Upgrades"),
    "Spoils": lambda game: game.choose("New voyage").sink(game.world.fleet),
    "Ending": lambda game: game.choose("New voyage").sink(1),
    "Replaying": lambda game: game.choose("New voyage").sink(1).choose("Watch replay"),
}


@pytest.mark.parametrize("screen", WAYS)
def test_closing_works_on_every_screen(drive, home, screen):
    game = drive()
    WAYS[screen](game)
    assert game.showing == screen
    pygame.event.post(pygame.Event(pygame.QUIT))
    game.app.run()
    assert not game.app.screens
    in_voyage = screen in ("Sailing", "Pause", "ChartScreen", "Port", "Upgrades", "Spoils")
    assert len(list_saves(home / "saves")[0]) == in_voyage


def test_every_event_has_a_sound_and_the_music_loops_without_a_click():
    sounds, loop = effects(), music()
    assert {kind.name.lower() for kind in EventKind} <= set(sounds)
    assert all(0.05 < np.abs(wave).max() <= 1 and abs(wave[-1]) < 0.01 for wave in sounds.values())
    assert abs(loop[0] - loop[-1]) <= np.abs(np.diff(loop)).max()


def test_sounds_play_at_the_volume_that_is_set(monkeypatch):
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    sound = Sound(Preferences(volume=0.5, music=0.5))
    sound.start()
    sound._synthesis.join()
    sound.play("volley")
    playing = [pygame.mixer.Channel(number).get_sound() for number in range(4)]
    volumes = [loop.get_volume() for loop in playing[:2]]
    sound.close()
    pygame.mixer.quit()
    assert volumes == [0.5, 0.25]
    assert playing == [sound._loops["surf"], sound._loops["music"], sound._effects["volley"], None]


def test_the_camera_shows_the_side_whose_guns_are_held(drive):
    game = at_sea(drive, config={"enemies": {"per_port": 0}})
    for key, side in (("q", 1j), ("e", -1j)):
        post_key(key)
        ship = game.wait(1.5).ship
        x, _ = game.app.window.stage.project(ship.position_m + 120 * side * ship.heading, 0)
        assert 0 < x < 1280
        post_key(key, down=False)


def test_a_tall_window_shows_as_much_to_the_sides_as_one_of_four_to_three(drive):
    game = at_sea(drive)
    view, beam_m = game.screen.run.view, game.ship.position_m + 15j * game.ship.heading
    columns = []
    for size in ((1280, 960), (640, 1200)):
        view.draw(Canvas(pygame.Surface(size)), 0)
        columns.append(view.stage.project(beam_m, 0)[0])
    assert 0 < columns[0] < 640 and columns[1] == pytest.approx(columns[0], abs=2)


def test_scrolling_sideways_leaves_the_sails_alone(drive):
    game = at_sea(drive).hold("w", 0.5)
    before = game.ship.sail
    pygame.event.post(pygame.Event(pygame.MOUSEWHEEL, x=1, y=0))
    assert game.wait(0.2).ship.sail == before > 0


@pytest.mark.parametrize("style", [theme.BODY, theme.CAPTION])
def test_a_letter_with_no_width_is_left_out(style):
    canvas, selector = Canvas(pygame.Surface((640, 360))), "\N{VARIATION SELECTOR-16}"
    assert canvas.measure(f"a{selector}b", style) == canvas.measure("ab", style)
    assert canvas.measure(selector, style) == canvas.measure("", style)


@pytest.mark.parametrize("screen", WAYS)
def test_every_screen_survives_a_window_far_below_its_least_size(drive, screen):
    """A tiling window manager ignores the least size."""
    game = drive()
    WAYS[screen](game)
    for size in ((1, 1), (200, 20), (30, 300)):
        surface = pygame.Surface(size)
        surface.fill("magenta")
        game.app.window.canvas = Canvas(surface)
        game.screen.draw(game.app.window.canvas)
        assert surface.get_at((0, 0)) != pygame.Color("magenta")
