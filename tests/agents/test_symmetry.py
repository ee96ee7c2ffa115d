import numpy as np
import pytest

from navalrogue import NavalRogueError
from navalrogue.layouts import EXPEDITION, STANDARD
from navalrogue_agents import train
from navalrogue_agents.training.mirror import changes_sign, mirror_feature
from navalrogue_agents.training.symmetry import feature_mirror
from navalrogue_envs import FEATURE_NAMES, make_sb3
from navalrogue_envs.policies import load_policy

TINY = {"num_envs": 4, "n_steps": 8, "minibatches": 2}


def test_mirrored_play_has_the_statistics_of_real_play():
    """A wrong sign or partner would change how that feature goes with the others."""
    envs, seen = make_sb3("Skirmish", 256, frame_skip=20, max_episode_steps=40), []
    envs.seed(0)
    envs.reset()
    for actions in np.random.default_rng(0).integers(STANDARD.choices, size=(160, 256, 5)):
        seen.append(envs.step(actions * [1, 1, 0, 1, 0])[0])
    rows = np.concatenate(seen)
    varied = (rows.std(axis=0) > 0.05) & ((rows != 0).mean(axis=0) > 0.1)
    real, mirrored = (np.corrcoef(one[:, varied].T) for one in (rows, feature_mirror(FEATURE_NAMES).reflect(rows)))
    assert varied.sum() > 60 and abs(real - mirrored).max() < 0.15


def test_every_feature_that_names_a_side_is_mirrored():
    names = [feature.name for feature in EXPEDITION.features]
    assert [mirror_feature(mirror_feature(name)) for name in names] == names
    sided = [name for name in names if "port" in name.replace("ports", "") or "starboard" in name]
    assert [name for name in sided if mirror_feature(name) == name and not changes_sign(name)] == ["purse.in_port"]


@pytest.mark.parametrize(
    "recipe", [{}, {"width": 33, "depth": 3, "features": ["own.port_arc", "ships.0.*"]}], ids=str
)
def test_a_symmetric_policy_answers_a_mirrored_view_with_mirrored_orders(recipe, tmp_path):
    policy = load_policy(train("Duel", steps=320, recipe=TINY | recipe, out=tmp_path))
    obs = np.random.default_rng(0).uniform(-1, 1, (300, len(FEATURE_NAMES))).astype(np.float32)
    actions, mirrored = policy.act(obs), policy.act(feature_mirror(FEATURE_NAMES).reflect(obs))
    actions[:, [0, 3]] = np.array([0, 2, 1])[actions[:, [0, 3]]]
    assert actions[:, [0, 3]].any()
    assert (actions == mirrored).all(axis=1).mean() > 0.9  # port and starboard tie where the units are idle


def test_weights_that_are_not_symmetric_are_never_averaged(tmp_path):
    with pytest.raises(NavalRogueError, match="symmetric"):
        train("Duel", start_from="duelist", recipe={"symmetric": True}, out=tmp_path)
    run = train("Duel", steps=32, recipe=TINY | {"symmetric": False}, out=tmp_path)
    with pytest.raises(NavalRogueError, match="other symmetric"):
        train(resume=run, steps=32, recipe={"symmetric": True})
