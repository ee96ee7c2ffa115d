"""Hand-made charts: reading them, refusing them, and playing on them."""

import copy
import json
import pickle
import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from navalrogue import NavalRogueError
from navalrogue.chart_files import MAX_PICTURE_BYTES, MAX_TEXT_BYTES
from navalrogue.config import load_settings
from navalrogue.play.match import Setup
from navalrogue.play.stored.archive import write_archive
from navalrogue.play.stored.saves import capture, read_save, resume
from navalrogue.settings.hand_made import SYMBOLS
from navalrogue_agents.matches import AgentMatch
from playing import IDLE, assert_same, make, make_vec
from terrain.test_playable import check_levels

SIDE = 48


def rows_with(*changes):
    """An island with a pond in it, and then symbols at rows and columns."""
    grid = np.full((SIDE, SIDE), ".")
    grid[4:14, 4:20], grid[6:11, 7:12] = "#", "."
    for symbol, row, column in changes:
        grid[row, column] = symbol
    return ["".join(row) for row in grid]


def point_m(row, column):
    return complex(column + 0.5, SIDE - row - 0.5) * 40


MARKS = [("@", 20, 6), ("P", 13, 15), ("E", 28, 10), ("E", 40, 8), ("B", 34, 36), ("*", 4, 30), ("*", 44, 20)]
ROWS = rows_with(*MARKS)
TEXT = "\n".join(ROWS) + "\n"


def picture_of(rows, scale=4):
    colours = np.array([[SYMBOLS[symbol].colour for symbol in row] for row in rows], np.uint8)
    return Image.fromarray(colours.repeat(scale, 0).repeat(scale, 1))


@pytest.fixture
def write(tmp_path):
    def write(contents, name="isle.txt"):
        path = tmp_path / name
        if isinstance(contents, Image.Image):
            contents.save(path := path.with_suffix(".png"))
        else:
            text = "\n".join(contents) if isinstance(contents, list) else contents
            path.write_bytes(text.encode() if isinstance(text, str) else text)
        return {"terrain": str(path)}

    return write


def start(name, config, **options):
    (env := make(name, config=config)).reset(seed=0, options=options)
    return env, env.simulation.state()[0]


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT,
        TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.lower().rstrip(),
        "\n\n" + TEXT.replace("\n", " \t\n\n"),
        "; Île\n" + "".join(f"    {row} ; a remark\n" for row in ROWS),
        TEXT.replace(".", "~"),
    ],
    ids=["bom", "crlf", "cr", "case", "blank", "comments", "waves"],
)
def test_a_file_as_people_save_it_equals_a_clean_one(text, write):
    assert load_settings(write(text)) == load_settings(write(TEXT))
    assert load_settings(write(text)).terrain.rows == ROWS


def test_the_coast_follows_the_symbols_with_north_at_the_top(write):
    rows = rows_with(
        ("#", 30, 30), ("#", 40, 12), ("^", slice(6, 12), slice(14, 18)), (":", slice(20, 26), slice(30, 40))
    )
    env, _ = start("Skirmish", write(rows))
    layers = (
        np.flipud(env.simulation.batch.cells["cubes"][0]).astype(int) + 1 - env.settings.world.water_height_cubes
    )
    middles = layers.reshape(SIDE, 4, SIDE, 4)[:, 1:3, :, 1:3]
    highest, mostly_land = middles.max(axis=(1, 3)), (middles > 0).mean(axis=(1, 3)) > 0.5
    assert (mostly_land == (np.array([list(row) for row in rows]) != ".")).all()
    assert highest[20:26, 30:40].max() <= 3 and highest[6:12, 14:18].max() >= 12


def test_a_picture_keeps_its_coast_to_the_pixel_and_a_dot_is_one_mark(write):
    env, world = start("Voyage", write(picture_of(ROWS)))
    land = np.flipud(env.simulation.batch.shore_squared(0) == 0)
    assert (land == np.isin([list(row) for row in ROWS], ["#", "P"]).repeat(4, 0).repeat(4, 1)).all()
    assert env.settings.enemies.extra == 2 and abs(world["ships"]["position_m"][0] - point_m(20, 6)) < 10


@pytest.mark.parametrize(("width", "slant"), [(2, 0), (4, 1)])
@pytest.mark.parametrize("first", range(3, 9))
def test_a_channel_as_wide_as_the_manual_says_is_open(first, width, slant, write):
    land = ("#", slice(6, 30), slice(None))
    channel = [(".", 6 + step, slice(first + slant * step, first + slant * step + width)) for step in range(24)]
    assert load_settings(write(rows_with(land, (".", slice(0, 6), slice(None)), *channel, ("@", 2, 30))))


def test_a_picture_may_have_a_palette_transparent_sea_and_near_colours(write):
    clean = load_settings(write(picture := picture_of(ROWS)))
    pixels = np.array(picture.convert("RGBA"))
    sea, land = ((pixels[..., :3] == SYMBOLS[symbol].colour).all(axis=-1) for symbol in ".#")
    pixels[sea], pixels[land] = 0, (0, 128, 0, 255)
    assert load_settings(write(Image.fromarray(pixels))) == load_settings(write(picture.quantize())) == clean


def test_marks_put_things_where_they_are_and_the_rest_is_placed_as_usual(write):
    env, world = start("Expedition", write(ROWS))
    ships_m, beacons_m = world["ships"]["position_m"], world["expedition"]["beacons"]["position_m"].tolist()
    assert (env.settings.ports.count, env.settings.world.size_cells) == (1, 4 * SIDE)
    assert ships_m[:3].tolist() == [point_m(20, 6), point_m(28, 10), point_m(40, 8)]
    assert ships_m[1 + world["rules"]["enemy_count"]] == world["expedition"]["lagoon_m"] == point_m(34, 36)
    assert abs(world["ports"]["position_m"][0] - point_m(13, 15)) < 30 and world["ports"]["facing"][0] == -1j
    assert point_m(4, 30) in beacons_m and point_m(44, 20) in beacons_m and len(set(beacons_m) - {0}) == 4


@pytest.mark.parametrize("marks", [[], MARKS, MARKS[2:5], MARKS[:2]], ids=["none", "all", "foes", "player"])
@pytest.mark.parametrize("name", ["Navigate", "Duel", "Skirmish", "BossFleet", "Voyage", "Expedition"])
def test_a_chart_is_playable_everywhere_whatever_it_marks(name, marks, write):
    envs = make_vec(name, 30, config=write(rows_with(*marks)))
    envs.reset(seed=0)
    check_levels(envs)


def test_counts_and_a_size_that_are_given_win_over_the_charts(write):
    _, world = start("Voyage", write(ROWS) | {"ports": {"count": 2}, "world": {"size_cells": 8 * SIDE}})
    assert world["ships"]["position_m"][0] == 2 * point_m(20, 6) and world["rules"]["ports"]["count"] == 2
    assert abs(world["ports"]["position_m"][0] - 2 * point_m(13, 15)) < 60
    assert make("Navigate", config=write(ROWS)).settings.enemies.extra == 0


def test_marked_duellists_face_each_other_and_can_swap(write):
    ships, swapped = (start("Duel", write(ROWS), swap=swap)[1]["ships"][:2] for swap in (False, True))
    assert ships["position_m"].tolist() == swapped["position_m"].tolist()[::-1] == [point_m(20, 6), point_m(28, 10)]
    assert ships["heading"][0] == pytest.approx((1 - 2j) / abs(1 - 2j))


def test_a_chart_that_is_not_square_lies_in_the_middle_of_the_sea(write):
    env, world = start("Skirmish", write(ROWS[:24]))
    assert env.settings.world.size_cells == 4 * SIDE and world["ships"]["position_m"][0] == point_m(32, 6)


def test_a_path_in_a_settings_file_is_relative_to_it_and_the_settings_need_no_file(tmp_path, write):
    expected = make("Voyage", config=write(TEXT))
    (tmp_path / "game.toml").write_text('Terrain = "isle.txt"')
    env = make("Voyage", config=tmp_path / "game.toml")
    (tmp_path / "isle.txt").unlink()
    stored = make("Voyage", config=json.loads(json.dumps(env.settings.model_dump())))
    for other in (env, stored, copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert other.settings == expected.settings
        assert_same(other.reset(seed=3)[0], expected.reset(seed=3)[0])


def test_a_saved_game_needs_no_chart_file(tmp_path, write):
    match = AgentMatch(Setup(level=200_001, config=load_settings(write(TEXT)).model_dump()))
    write_archive(tmp_path / "voyage.nrsave", *capture(match))
    (tmp_path / "isle.txt").unlink()
    twin = resume(read_save(tmp_path / "voyage.nrsave"), AgentMatch, [])
    assert (twin.batch.cells == match.batch.cells).all() and twin.batch.cells.shape[1] == 4 * SIDE
    assert twin.batch.worlds["ships"]["position_m"][0, 0] == point_m(20, 6)


def test_a_snapshot_takes_its_chart_to_the_later_runs_of_a_campaign(write):
    env, _ = start("Campaign", write(ROWS) | {"run": {"time_limit_s": 1}})
    other, _ = start("Campaign", {"terrain": "tutorial"})
    other.restore(env.snapshot())
    other.simulation.batch.cells["cubes"] = 0
    while other.simulation.state()["run"][0] == 0:
        other.step(IDLE)
    assert (other.simulation.batch.cells == env.simulation.batch.cells).all()


@pytest.mark.parametrize(
    ("rows", "match"),
    [
        (rows_with(("x", 2, 5)), "line 5, column 6: unknown symbol 'X'"),
        (rows_with((" ", 2, 5)), "line 5, column 6: unknown symbol ' '"),
        ([ROWS[0][:-2], *ROWS[1:]], "line 3, column 47: the rows are ragged: this one has 46 .* others have 48"),
        (["." * 257] * 3, "line 3, column 257: the chart is too large"),
        ([".."] * 257, "line 259, column 1: the chart is too large"),
        (["...."], "line 3, column 1: the chart is too small"),
        (["##"] * 2, "no sea"),
        (rows_with(("@", 20, 6), ("@", 22, 9)), "line 25, column 10: one player mark too many"),
        (rows_with(("@", 8, 9)), "line 11, column 10: the player mark is cut off from the open sea"),
        (rows_with(("E", 12, 15)), "line 15, column 16: the enemy mark is too near land"),
        (rows_with(("*", 14, 12)), "line 17, column 13: the beacon mark is too near land"),
        (rows_with(("B", 15, 12)), "line 18, column 13: the boss mark is too near land"),
        (rows_with(("B", 30, 30), ("@", 30, 32)), "line 33, column 31: the boss mark is too near the player"),
        (rows_with(("P", 8, 12)), "line 11, column 13: the port mark has no berth"),
        (rows_with(("#", slice(4, 20), slice(4, 20)), ("P", 12, 12)), "line 15, column 13: .* from any coast"),
        (rows_with(("B", 30, 30), ("E", 30, 35)), "line 33, column 36: the enemy mark is in the boss's lagoon"),
        ([], "has no rows"),
    ],
)
def test_a_wrong_chart_is_refused_with_its_line_and_column(rows, match, write):
    with pytest.raises(NavalRogueError, match=f"isle.txt.*{match}"):
        make("Expedition", config=write(["; a title", "", *rows]))


def test_a_wrong_picture_is_refused_with_its_pixel(write):
    (stained := picture_of(ROWS)).putpixel((7, 3), (150, 150, 200))
    for picture, match in (
        (stained, "pixel x=7, y=3: unknown colour #9696c8"),
        (picture_of(rows_with(("@", 8, 9))), "pixel x=37, y=33: the player mark is cut off"),
        (picture_of(rows_with(("B", 20, 20), ("B", 30, 30))), "pixel x=121, y=121: one boss mark too many"),
        (Image.new("L", (64, 64), 255), "pixel x=0, y=0: #ffffff marks the player, and a mark is a dot"),
    ):
        with pytest.raises(NavalRogueError, match=f"isle.png, {match}"):
            load_settings(write(picture))


def test_a_file_that_is_too_large_or_no_chart_is_refused_undecoded(write, tmp_path):
    write(picture_of(ROWS))
    png = (tmp_path / "isle.png").read_bytes()
    wide = b"IHDR" + struct.pack(">II", 90_000, 80) + png[24:29]
    for contents, name, match in (
        (png[:12] + wide + zlib.crc32(wide).to_bytes(4) + png[33:], "a.png", "too large: 90,000 by 80 pixels"),
        (png + bytes(MAX_PICTURE_BYTES), "a.png", "larger than the limit"),
        (png[: len(png) // 2], "a.PNG", "damaged"),
        (TEXT, "a.png", "not a PNG"),
        (b"." * (MAX_TEXT_BYTES + 1), "a.txt", "larger than the limit"),
        (TEXT.encode("utf-16"), "a.txt", "not UTF-8"),
    ):
        with pytest.raises(NavalRogueError, match=match):
            load_settings(write(contents, name))
    with pytest.raises(NavalRogueError, match=r"cannot read chart .*absent\.txt"):
        load_settings({"terrain": tmp_path / "absent.txt"})


def test_rows_in_the_settings_are_checked_too():
    for config, match in (
        ({"terrain": {"rows": ["...", ".?."]}}, "config.terrain: row 2, column 2: unknown symbol"),
        ({"terrain": {"rows": rows_with(("@", 8, 9))}}, "row 9, column 10: the player mark is cut off"),
        ({"terrain": {"rows": ["." * 80] * 80}, "world": {"size_cells": 64}}, "less than the chart's 80 symbols"),
    ):
        with pytest.raises(NavalRogueError, match=match):
            make("Voyage", config=config)


def test_the_tutorial_meets_its_enemy_out_of_sight_of_the_start_and_before_the_port():
    env, world = start("Voyage", {"terrain": "Tutorial"})
    (player_m, enemy_m), port_m = world["ships"]["position_m"][:2], world["ports"]["berth_m"][0]
    assert (world["rules"]["enemy_count"], env.settings.ports.count) == (1, 1)
    assert env.settings.sailing.sight_m < abs(enemy_m - player_m) < abs(port_m - player_m)
