from agent_helpers import linear_policy
from navalrogue.state import Side
from navalrogue_cli.watch import open_watch


def test_a_policy_sails_the_enemy_in_the_window(drive, tmp_path):
    path = tmp_path / "turner.safetensors"
    linear_policy({"own.hull": 1}, {"rudder": ["port"]}, [[0]], [0], frame_skip=6).save(path)
    watch = drive(open_watch("admiral", "Duel", opponent=str(path))).press("tab").wait(1)
    enemy = watch.world.ships[1]
    assert enemy.orders.rudder == Side.PORT and enemy.turning_radps > 0
    assert watch.screen.outline(int(enemy.mind.root)).nodes[0].ports == "frame_skip=6"


def test_a_voyage_against_a_policy_continues_from_another_folder(drive, tmp_path, monkeypatch):
    linear_policy({"own.hull": 1}, {"rudder": ["port"]}, [[0]], [0], frame_skip=6).save(tmp_path / "my.safetensors")
    monkeypatch.chdir(tmp_path)
    game = drive(opponent="my.safetensors").choose("New voyage")
    game.ship.position_m, game.ship.sea_room_m = game.world.ships[1].position_m + 40, 0
    tick = game.wait(1).world.tick
    game.app.close()
    monkeypatch.chdir(tmp_path.parent)
    game = drive().choose("Continue")
    assert game.world.tick == tick
    enemy = game.world.ships[1]
    enemy.orders.rudder = Side.NONE
    game.wait(1)
    assert enemy.orders.rudder == Side.PORT
