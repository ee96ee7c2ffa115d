"""Content that a file adds, and files that are wrong."""

import numpy as np
import pytest

from navalrogue import NavalRogueError
from navalrogue.state import PLAYER
from navalrogue_envs import decode
from playing import make, make_vec

CONTENT = """
[effects.leaking]
duration_s = 6
damage_per_s = 0.5

[shots.bar]
damage_type = "timber"
damage = 2
stock = 20
gold = 1
effects = ["leaking"]

[abilities.rockets]
cooldown_s = 8
shot = "bar"
balls = 2
blast_m = 35

[classes.galleon]
hull = 3
shots = ["round", "bar"]
abilities = ["rockets"]
resists = { timber = 0.5 }

[contracts.mail]
errand = "delivery"
gold = 333
weight = 1000

[roster]
player = "galleon"
"""


def test_admiral_uses_a_class_shot_effect_ability_and_contract_that_a_file_adds(tmp_path):
    (path := tmp_path / "galleon.toml").write_text(CONTENT)
    envs = make_vec("Expedition", 8, config=path, captain="admiral", frame_skip=20, autoreset_mode="disabled")
    game = envs.simulation
    observations = envs.reset(seed=0)[0]
    most = observations.max(axis=0)
    assert game.action_masks()[0, 23:32].tolist() == [1, 1, 0, 0, 0, 1, 0, 0, 0], "keep, round and the fifth shot"
    for _ in range(500):
        game.play(observations)
        most = np.maximum(most, observations.max(axis=0))
    seen, deeds = decode(most), game.state()["expedition"]["kits"]["deeds"][:, PLAYER]
    assert seen["kit.loaded.shot_5"] == seen["kit.charges.ability_6"] == 1
    assert seen["contract.gold"] == pytest.approx(333)
    assert all(deeds[name].sum() for name in ("special_hits", "effects_caused", "shell_hits"))
    assert (game.state()["ships"]["max_durability"][:, PLAYER] >= 300).all()


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ('["leaking"]', '["leeking"]', "line 11: config.shots.bar.effects: unknown effect .* mean 'leaking'"),
        ('shot = "bar"', 'shot = "bars"', "line 15: config.abilities.rockets.shot: unknown shot"),
        ("hull = 3", "hull = 30", "line 20: config.classes.galleon.hull: .* less than or equal to 10"),
        ("hull = 3", "hul = 3", "line 20: .* did you mean 'hull'"),
        ("hull = 3", "min_damage = 3", "line 19: config.classes.galleon: min_damage is above max_damage"),
        ("hull = 3", 'home = "tundra"', "line 20: .* unknown biome"),
        ("timber = 0.5", "timbre = 0.5", "line 23: .* unknown damage type .* mean 'timber'"),
        ("timber = 0.5", "timber = 2", "line 23: .* from -3 to 1"),
        ('["rockets"]', '"rockets"', "line 22: .* must be a list"),
        ("duration_s = 6", "", "line 2: config.effects.leaking: damage_per_s does nothing while duration_s is 0"),
        ("balls = 2", "", "line 13: .* blast_m does nothing while balls is 0"),
        ("blast_m = 35", "", "line 13: .* balls does nothing"),
        ('"delivery"', '"escort"', "line 26: .* unknown errand"),
        ('"galleon"', '"galeon"', "line 31: config.roster.player: .* mean 'galleon'"),
        ("[shots.bar]", '[shots."bar shot"]', "line 6: .* a name is a letter"),
        ("[shots.bar]", "[shots.a]\n[shots.b]\n[shots.c]\n[shots.d]\n[shots.bar]", "line 6: .* limited to 8 rows"),
        ("stock = 20", "stock = 2 0", "not valid UTF-8 TOML: .*line 9"),
    ],
)
def test_a_wrong_file_is_refused_with_its_line_and_the_reason(right, wrong, complaint, tmp_path):
    (path := tmp_path / "galleon.toml").write_text(CONTENT.replace(right, wrong))
    with pytest.raises(NavalRogueError, match=f"galleon.toml.*{complaint}"):
        make("Expedition", config=path)
