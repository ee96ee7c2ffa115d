"""Services and helms written in Python, and what is kept for each ship that a tree sails."""

import copy

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from navalrogue import NavalRogueError
from navalrogue.ai import register_helm, register_service
from navalrogue_envs.stepping import advance, begin
from scenes import CENTRE, Scene
from tree_files import write_tree

IDLE = np.zeros(5, np.int64)
PORT_HELM = [1, 1, 0, 0, 0]


def make_vec(name, count, **keywords):
    envs = gym.make_vec(f"NavalRogue/{name}-v0", num_envs=count, **keywords)
    envs.reset(seed=0)
    return envs


def play(envs, steps):
    return np.stack([envs.step(np.zeros((envs.num_envs, 5), np.int64))[0] for _ in range(steps)])


def test_one_tree_serves_many_ships_each_with_its_own_blackboard_and_place(tmp_path):
    body = """<Sequence><SetBlackboard output_key="start" value="here"/><SetBlackboard output_key="gold"
        value="purse.gold"/><Sleep msec="{gold}"/><AlwaysSuccess/></Sequence>"""
    scene = Scene(enemies=2, opponent=write_tree(tmp_path, body))
    scene.place(1, 100 + 900j, gold=0)
    scene.place(2, 900 + 100j, gold=500)
    scene.run()
    assert scene.batch.blackboard(0, 1) == {"start": 100 + 900j, "gold": 0}
    assert scene.batch.blackboard(0, 2) == {"start": 900 + 100j, "gold": 500}
    assert scene.batch.node_statuses(0, 1) == ["success"] * 5
    assert scene.batch.node_statuses(0, 2) == ["running", "success", "success", "running", "inactive"]
    assert len(scene.batch.trees) == 1


def test_loading_a_tree_compiles_nothing(tmp_path):
    play(envs := make_vec("Duel", 2), 1)
    compiled = [list(getattr(entry, "signatures", ())) for entry in (begin, advance)]
    envs.configure(opponent=write_tree(tmp_path, f"<Sequence>{'<TrimSails/>' * 900}</Sequence>"))
    envs.reset(seed=0)
    play(envs, 1)
    assert envs.node_statuses(1) == ["success"] * 901
    assert [list(getattr(entry, "signatures", ())) for entry in (begin, advance)] == compiled


@pytest.mark.parametrize(("frame_skip", "threads"), [(1, 1), (3, 2), (4, 2), (10, 1)])
@pytest.mark.parametrize("seat", ["captain", "opponent"])
def test_python_leaves_play_the_same_game_as_compiled_ones(tmp_path, seat, frame_skip, threads):
    def fill(seats):
        return {"low": seats.sense("own.sail") < seats.inputs["limit"]}

    register_service("IsLow", fill, ["low"], {"limit": 0.9})
    register_helm("Circle", lambda seats: np.tile(PORT_HELM, (len(seats.ship), 1)))
    compiled = """<ReactiveFallback><Sequence><Check value="own.sail" below="0.55"/><SetRudder side="port"/>
        <SetSails level="1"/><SetAnchor down="false"/></Sequence><SetSails level="0"/></ReactiveFallback>"""
    python = """<Service><IsLow limit="0.55" low="{low}"/><ReactiveFallback><ReactiveSequence><Is value="{low}"/>
        <Circle/></ReactiveSequence><SetSails level="0"/></ReactiveFallback></Service>"""
    games = []
    for body in (compiled, python, "<AlwaysSuccess/>"):
        keywords = {seat: write_tree(tmp_path, body), "frame_skip": frame_skip, "threads": threads}
        envs = make_vec("Skirmish", 3, max_episode_steps=25, **keywords)
        play(envs, 45)
        games.append(envs.state()["ships"]["position_m"])
    assert (games[0] == games[1]).all() and (games[0] != games[2]).any()


@pytest.mark.parametrize("frame_skip", [1, 3, 4, 6, 24])
def test_every_ship_decides_each_fourth_tick_in_one_call(tmp_path, frame_skip):
    calls = []

    def watch(seats):
        calls.append((set(envs.state()["tick"].tolist()), seats.world.tolist(), seats.ship.tolist()))
        return {"number": 10 * seats.world + seats.ship}

    register_service("Watch", watch, "number")
    tree = write_tree(tmp_path, '<Watch number="{number}"/>')
    envs = make_vec("Duel", 3, captain=tree, opponent=tree, frame_skip=frame_skip, threads=2)
    play(envs, 24 // frame_skip)
    assert calls == [({tick}, [0, 0, 1, 1, 2, 2], [0, 1] * 3) for tick in range(0, 24, 4)]
    assert [envs.blackboard(ship, 2) for ship in (0, 1)] == [{"number": 20}, {"number": 21}]


def test_an_agent_takes_the_helm_with_a_learners_observation_and_mask(tmp_path):
    class Agent:
        def act(self, observations, mask, episode_start):
            self.given = observations[0], mask[0], episode_start.tolist()
            return [PORT_HELM]

    register_helm("Policy", agent := Agent())
    env = gym.make("NavalRogue/Duel-v0", captain=write_tree(tmp_path, '<Timeout msec="400"><Policy/></Timeout>'))
    observation, starts = env.reset(seed=0)[0], []
    for _ in range(4):
        mask, agent.given = env.unwrapped.action_masks(), None
        before, observation = observation, env.step(IDLE)[0]
        if agent.given:
            assert (agent.given[0] == before).all() and (agent.given[1] == mask).all()
        starts.append(agent.given and agent.given[2])
    assert starts == [[True], [False], None, [True]]


def test_a_service_may_give_a_point(stage):
    register_service("ToPort", lambda seats: {"point": seats.position_m + 100j * seats.heading}, ["point"])
    scene = stage('<Sequence><ToPort point="{goal}"/><SteerTo point="{goal}"/></Sequence>').run(seconds=3)
    assert scene.batch.blackboard(0, 0) == {"goal": CENTRE + 100j} and scene.player.heading.imag > 0.5


def test_expert_action_runs_python_leaves_and_changes_nothing(tmp_path):
    register_service("Side", lambda seats: {"odd": seats.world % 2}, ["odd"])
    register_helm("Turn", lambda seats: np.outer(1 + seats.inputs["odd"], [1, 0, 0, 0, 0]), {"odd": 0})
    tree = write_tree(tmp_path, '<Service><Side odd="{odd}"/><Turn odd="{odd}"/></Service>')
    asked, unasked = (make_vec("Duel", 3, expert=tree, opponent=tree, threads=2) for _ in range(2))
    for _ in range(3):
        assert asked.expert_action()[:, 0].tolist() == [1, 2, 1]
        assert (play(asked, 1) == play(unasked, 1)).all()
    assert (asked.state()["ships"]["orders"]["rudder"][:, 0] == 0).all()


def test_a_copy_keeps_its_python_leaves(tmp_path):
    register_helm("Circle", lambda seats: [PORT_HELM] * len(seats.ship))
    play(envs := make_vec("Duel", 2, opponent=write_tree(tmp_path, "<Circle/>")), 3)
    assert (play(copy.deepcopy(envs), 5) == play(envs, 5)).all()


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("call", [lambda envs: play(envs, 1), lambda envs: envs.expert_action()])
def test_an_error_in_a_leaf_reaches_the_caller_and_a_reset_recovers(tmp_path, threads, call):
    faults = []

    def helm(seats):
        if faults:
            raise faults.pop()
        return [PORT_HELM] * len(seats.ship)

    register_helm("Circle", helm)
    envs = make_vec("Duel", 2, captain=write_tree(tmp_path, "<Circle/>"), threads=threads)
    expected = play(envs, 3)
    faults.append(KeyError("mine"))
    with pytest.raises(KeyError, match="mine"):
        call(envs)
    with pytest.raises(ResetNeeded):
        play(envs, 1)
    envs.reset(seed=0)
    assert (play(envs, 3) == expected).all()


@pytest.mark.parametrize(
    "returned", [None, {}, {"x": 1, "y": 1}, {"x": np.nan}, {"x": 1e30}, {"x": [1, 2]}, {"x": "1"}, {"x": None}]
)
def test_a_services_bad_answer_is_refused(stage, returned):
    register_service("Bad", lambda seats: returned, ["x"])
    with pytest.raises(NavalRogueError, match="the service Bad must"):
        stage('<Bad x="{x}"/>').run()


@pytest.mark.parametrize("returned", [None, [0] * 5, [[3, 0, 0, 0, 0]], [[0, 0, 0, 0, -1]], [[0.5] * 5]])
def test_a_helms_bad_answer_is_refused(stage, returned):
    register_helm("Bad", lambda seats: returned)
    with pytest.raises(NavalRogueError, match="the helm Bad: "):
        stage("<Bad/>").run()


@pytest.mark.parametrize(
    ("register", "arguments", "message"),
    [
        (register_helm, ("Fire", print), "built-in"),
        (register_helm, ("Action", print), "built-in"),
        (register_helm, ("My helm", print), "cannot name"),
        (register_helm, ("Mine", "duelist"), "must be a function or have an act method"),
        (register_helm, ("Mine", print, {"x": "far"}), "must be a finite number"),
        (register_service, ("Mine", None, ["x"]), "must be a function"),
        (register_service, ("Mine", print, ["name"]), "cannot name"),
        (register_service, ("Mine", print, ["x"], {"x": 1}), "each with its own name"),
        (register_service, ("Mine", print, [f"x{number}" for number in range(13)]), "up to 12 ports"),
    ],
)
def test_a_bad_registration_is_refused(register, arguments, message):
    with pytest.raises(NavalRogueError, match=message):
        register(*arguments)


@pytest.mark.parametrize(("outputs", "inputs"), [(None, None), (["out"], ["gain"]), (["out"], {"gain": 10**400})])
def test_ports_of_the_wrong_type_are_named(outputs, inputs):
    with pytest.raises(NavalRogueError, match=r"Odd's (in|out)put"):
        register_service("Odd", lambda seats: {}, outputs, inputs)
