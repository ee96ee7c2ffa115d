import json
import pickle

import numpy as np
import pytest
import safetensors.numpy

from agent_helpers import chaser, linear_policy
from navalrogue import NavalRogueError
from navalrogue.actions import MASK_SIZE
from navalrogue.senses.features import FEATURE_COUNT, FEATURE_INDEX, FEATURES
from navalrogue_envs.policies import Description, Policy, load_policy


def observations(feature, values):
    rows = np.zeros((len(values), FEATURE_COUNT), np.float32)
    rows[:, FEATURE_INDEX[feature]] = values
    return rows


def test_features_and_choices_are_bound_by_name():
    branches = {"guns": ["starboard", "none"], "rudder": ["port"]}
    policy = linear_policy({"own.sail": 1, "own.hull": 1}, branches, [[0, 1], [0, 0], [0, 0]], [0, 0.5, 0])
    assert policy.act(observations("own.hull", [0.9, 0.1])).tolist() == [[1, 0, 0, 2, 0], [1, 0, 0, 0, 0]]
    assert policy.act(observations("own.hull", [0.9])[0]).tolist() == [1, 0, 0, 2, 0]


def test_a_feature_keeps_the_scale_that_it_was_trained_with():
    policy = linear_policy({"own.hull": 2}, {"anchor": ["up", "down"]}, [[0], [1]], [0.4, 0])
    assert policy.act(observations("own.hull", [0.7, 0.9]))[:, 2].tolist() == [0, 1]


def test_relu_joins_the_layers():
    arrays = {"0.weight": [[-1]], "0.bias": [0.5], "1.weight": [[-1], [0]], "1.bias": [-0.1, 0]}
    policy = Policy(Description(features={"own.hull": 1}, branches={"anchor": ["up", "down"]}), arrays)
    assert policy.act(observations("own.hull", [1.0]))[0, 2] == 1  # without it the first logit is 0.4


@pytest.mark.parametrize("greedy", [True, False])
def test_a_masked_choice_is_never_made(greedy):
    policy = linear_policy({"own.hull": 1}, {"trade": ["none", "repair"]}, [[0], [0]], [0, 50], greedy=greedy)
    mask = np.ones((2, MASK_SIZE), bool)
    mask[1, 12] = False
    assert policy.act(observations("own.hull", [0.1, 0.2]), mask)[:, 4].tolist() == [1, 0]


def test_drawn_choices_follow_the_softmax_and_branches_are_independent():
    branches = {"anchor": ["up", "down"], "guns": ["none", "port"]}
    policy = linear_policy({"own.hull": 1}, branches, [[0]] * 4, np.log([1, 3, 1, 1]), greedy=False)
    actions = policy.act(observations("own.time_left", np.linspace(0, 1, 20_000)))
    assert actions[:, 2].mean() == pytest.approx(0.75, abs=0.015)
    assert (actions[:, 2] * actions[:, 3]).mean() == pytest.approx(0.375, abs=0.015)
    assert (actions[1:, 3] == actions[:-1, 3]).mean() == pytest.approx(0.5, abs=0.015)


def test_a_saved_policy_plays_the_same(tmp_path):
    policy, rows = chaser(frame_skip=8, commands=["made by hand"]), observations("ships.0.port", np.linspace(-1, 1))
    policy.save(tmp_path / "policy.safetensors")
    loaded = load_policy(tmp_path)
    assert loaded.description == policy.description
    assert (loaded.act(rows) == policy.act(rows)).all()


@pytest.mark.parametrize(
    ("header", "arrays", "metadata", "complaint"),
    [
        ({"features": {"own.morale": 1}}, {}, {}, "no feature 'own.morale'"),
        ({"branches": {"oars": ["row"]}}, {}, {}, "no action branch 'oars'"),
        ({"branches": {"guns": ["astern"]}}, {}, {}, "no guns choice 'astern'"),
        ({"branches": {"guns": ["port"]}}, {}, {}, "5 outputs for 1 choices"),
        ({"frame_skip": 0}, {}, {}, "frame_skip"),
        ({}, {"0.weight": np.zeros((5, 2), np.float32)}, {}, r"1 inputs, but has weights \(5, 2\)"),
        ({}, {"0.bias": np.full(5, np.nan, np.float32)}, {}, "'0.bias' must hold finite"),
        ({}, {"0.bias": np.zeros(5, np.int8)}, {}, "'0.bias' must hold finite float32"),
        ({}, {"extra": np.zeros(1, np.float32)}, {}, "1.weight"),
        ({}, {}, {"version": "2"}, "version '2'"),
        ({}, {}, {"format": "pt"}, "not a navalrogue policy"),
        ({}, {}, {"header": "{"}, "damaged"),
    ],
)
def test_a_misfit_is_refused_with_the_difference_named(tmp_path, header, arrays, metadata, complaint):
    policy, path = chaser(), tmp_path / "odd.safetensors"
    whole = {
        "format": "navalrogue policy",
        "version": "1",
        "header": json.dumps(policy.description.model_dump() | header),
    }
    safetensors.numpy.save_file(policy.arrays | arrays, path, whole | metadata)
    with pytest.raises(NavalRogueError, match=complaint):
        load_policy(path)


def test_other_files_are_refused(tmp_path):
    with pytest.raises(NavalRogueError, match="cannot read policy"):
        load_policy(tmp_path)
    chaser().save(path := tmp_path / "policy.safetensors")
    for contents in (path.read_bytes()[:-3], b"", pickle.dumps({"weights": 1})):
        path.write_bytes(contents)
        with pytest.raises(NavalRogueError, match="not a whole safetensors file"):
            load_policy(path)


@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_a_batch_of_any_size_gets_the_choices_of_a_plain_matrix_product(activation):
    random, names = np.random.default_rng(0), list(FEATURE_INDEX)[22::-1]
    arrays = {"0.weight": (19, 23), "0.bias": 19, "1.weight": (3, 19), "1.bias": 3}
    arrays = {name: random.normal(size=shape) for name, shape in arrays.items()}
    features = {name: FEATURES[FEATURE_INDEX[name]].figure.scale for name in names}
    branches = {"guns": ["none", "port", "starboard"]}
    policy = Policy(Description(features=features, branches=branches, activation=activation), arrays)
    obs = random.uniform(-1, 1, (300, FEATURE_COUNT)) * (random.random((300, FEATURE_COUNT)) < 0.6)
    hidden = obs[:, 22::-1] @ arrays["0.weight"].T + arrays["0.bias"]
    hidden = np.tanh(hidden) if activation == "tanh" else hidden.clip(0)
    expected = (hidden @ arrays["1.weight"].T + arrays["1.bias"]).argmax(axis=1).tolist()
    assert policy.act(obs)[:, 3].tolist() == [policy.act(row)[3] for row in obs] == expected
