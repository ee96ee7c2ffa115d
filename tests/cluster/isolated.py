"""Tests on a real Ray cluster, in order. `test_ray.py` runs them inside namespaces; anywhere else they refuse."""

import ipaddress
import json
import os
import runpy
import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path
from unittest import mock

import psutil
import pytest
import ray
from ray.cluster_utils import Cluster

import navalrogue
import navalrogue_agents
import navalrogue_envs
from agent_helpers import chaser, command
from navalrogue import NavalRogueError
from navalrogue_agents import evaluate
from navalrogue_agents.arena import run_arena, to_html, tournament

ORDERS = Path.home() / "orders"
TREE = """<root BTCPP_format="4" main_tree_to_execute="top">
  <include path="parts/fight.xml"/>
  <BehaviorTree ID="top"><Service><Fire tolerance_m="2"/><SubTree ID="Fight"/></Service></BehaviorTree>
</root>"""
FIGHT = """<root BTCPP_format="4"><BehaviorTree ID="Fight">
  <Service><Reckon range_m="{range}"/><Fallback><Engage distance_m="{range}"/><Patrol/></Fallback></Service>
</BehaviorTree></root>"""


def add_node(cluster, name, environment=(), **keywords):
    with mock.patch.dict(os.environ, environment, TEST_NODE=name):
        return cluster.add_node(include_dashboard=False, **keywords)


@pytest.fixture(scope="module")
def cluster():
    assert os.getpid() == 1 and [name for _, name in socket.if_nameindex()] == ["lo"], "run test_ray.py instead"
    cluster = Cluster(shutdown_at_exit=False)  # it ends with the namespace
    add_node(cluster, "head", _system_config={"health_check_period_ms": 500})  # to miss a dead node sooner
    add_node(cluster, "second")
    return cluster


@pytest.fixture
def files(tmp_path, monkeypatch):
    """The user's folder."""
    (folder := tmp_path / "files" / "parts").mkdir(parents=True)
    monkeypatch.chdir(folder.parent)
    monkeypatch.syspath_prepend(folder.parent)
    shutil.copy(Path(__file__).with_name("saboteur.py"), ".")
    Path("mine.xml").write_text(TREE)
    Path("parts/fight.xml").write_text(FIGHT)
    Path("short.toml").write_text("[run]\ntime_limit_s = 40\n")
    Path("sea.txt").write_text("\n".join(["." * 24] * 3 + ["..###" + "." * 19] * 2 + ["." * 24] * 19))
    chaser().save("mine.safetensors")


def on_own_disk(*words):
    """Runs the command where it alone sees the user's folder. At that path the workers find an empty one."""
    (desk := Path.cwd().with_name("desk")).mkdir(exist_ok=True)
    script = 'mount --bind . "$0" && cd "$0" && exec "$@"'
    program = [sys.executable, "-m", "navalrogue_cli", *map(str, words)]
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-c", script, desk, *program], stdout=subprocess.PIPE, check=True
    )
    return json.loads(done.stdout)


def assert_only_loopback():
    sockets = psutil.net_connections()
    listening = [one for one in sockets if one.status == psutil.CONN_LISTEN]
    assert sum(psutil.Process(pid).name() == "raylet" for pid in {one.pid for one in listening}) == 2
    for one in sockets:
        address = ipaddress.ip_address(one.laddr.ip)
        assert (getattr(address, "ipv4_mapped", None) or address).is_loopback, (
            one,
            psutil.Process(one.pid).cmdline(),
        )


def test_the_rllib_example_learns_on_native_vector_environments_on_both_nodes(cluster):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "rllib_ppo.py"))
    with ray.init(cluster.address):
        algorithm = example["train"](iterations=20)
        runners = algorithm.env_runner_group.foreach_env_runner(
            lambda runner: (os.environ["TEST_NODE"], type(runner.env.unwrapped).__name__), local_env_runner=False
        )
        assert_only_loopback()
        captain = example["Captain"](algorithm.get_module())
        algorithm.stop()
    assert sorted(runners) == [("head", "NavalRogueVectorEnv"), ("second", "NavalRogueVectorEnv")]
    learned, chance = (
        evaluate(agent, "Navigate", 200, levels="validation").summary for agent in (captain, "random")
    )
    assert learned["win_rate_ci"][0] > chance["win_rate_ci"][1]


def test_an_arena_of_local_files_equals_the_local_one_though_a_worker_dies(cluster, files, capsys):
    words = ["--plugin", "saboteur.py", "arena", "saboteur:Circler", "mine.xml", "mine.safetensors", "--json"]
    words += ["--env", "Duel", "--env", "Skirmish", "--games", 12, "--episodes", 4, "--config", "short.toml"]
    words += ["--opponent", "mine.xml", "--hold-out", "opponent=mine.safetensors", "--hold-out", "terrain=sea.txt"]
    assert command(*words) == 0
    local = json.loads(capsys.readouterr().out)
    ORDERS.write_text("")
    assert on_own_disk(*words, "--ray", cluster.address) == local
    assert not ORDERS.exists() and len({row["rating"] for row in local["duel"]["ratings"]}) > 1


def test_from_python_long_heats_are_shared_out_and_joined_again(cluster, monkeypatch):
    monkeypatch.setattr(tournament, "_JOB_EPISODES", 3)
    monkeypatch.setattr(tournament, "_JOB_DUELS", 512)
    keywords = {"games": 1040, "episodes": 8, "config": {"run": {"time_limit_s": 20}}}
    agents, envs = ["corsair", "admiral"], ["Duel", "Skirmish"]
    local = run_arena(agents, envs, **keywords)
    with ray.init(cluster.address):
        spread = run_arena(agents, envs, ray="auto", **keywords)
        assert_only_loopback()
        locked = chaser()
        locked.lock = threading.Lock()
        with pytest.raises(NavalRogueError, match="cannot be sent"):
            run_arena([locked, "corsair"], "Duel", ray="auto")
        with pytest.raises(NavalRogueError, match="no node of the Ray cluster has over 1 CPUs"):
            run_arena(agents, ray="auto", threads=2)
    assert spread.summary == local.summary and to_html(spread) == to_html(local)


def test_tuning_equals_the_local_search_though_a_node_dies(cluster, files, capsys):
    words = ["--plugin", "saboteur.py", "tune", "mine.xml", "--opponent", "saboteur:Circler", "--json"]
    words += ["--generations", 2, "--episodes", 4, "--config", "short.toml"]
    assert command(*words) == 0
    local = json.loads(capsys.readouterr().out)
    written = Path(local["path"]).rename("local.xml").read_bytes()
    (raylet,) = next(iter(cluster.worker_nodes)).all_processes["raylet"]
    ORDERS.write_text(str(raylet.process.pid))
    assert on_own_disk(*words, "--ray", cluster.address) == local
    assert raylet.process.poll() is not None and Path(local["path"]).read_bytes() == written


def test_a_worker_with_different_rules_is_refused(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(Path.home())  # Ray puts this folder on the workers' path, so it must not be the checkout
    for package in (navalrogue, navalrogue_envs, navalrogue_agents):
        shutil.copytree(Path(package.__file__).parent, tmp_path / package.__name__)
    with (tmp_path / "navalrogue" / "rules" / "sailing.py").open("a") as rules:
        rules.write("DRAG = 0.5\n")
    add_node(cluster, "third", {"PYTHONPATH": str(tmp_path)}, num_cpus=2)  # so it alone can run two threads
    with pytest.raises(NavalRogueError, match=r"has different rules.* in navalrogue/rules/sailing.py\. Install"):
        run_arena(["corsair", "admiral"], "Duel", games=2, threads=2, ray=cluster.address)


def test_an_address_where_nothing_answers_is_refused(cluster):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(NavalRogueError, match="no Ray cluster answers"):
            run_arena(["corsair", "admiral"], "Duel", ray=f"127.0.0.1:{deaf.getsockname()[1]}")


def test_nothing_tried_to_leave_the_machine(cluster):
    names, counts = (line.split() for line in Path("/proc/net/snmp").read_text().splitlines()[:2])
    assert counts[names.index("OutNoRoutes")] == "0"
