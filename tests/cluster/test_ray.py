"""Ray starts only in namespaces of its own, where there is no network but loopback. `isolated.py` runs in them."""

import os
import secrets
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from navalrogue import NavalRogueError
from navalrogue.kernels.cache import cache_folder
from navalrogue_agents.arena import run_arena

pytest.importorskip("ray")

# Whatever is started in the new process namespace ends with it.
UNSHARE = ["unshare", "--map-root-user", "--net", "--pid", "--mount-proc", "--fork", "--kill-child"]
LOOPBACK_UP = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh"]


def run_isolated(*words):
    with tempfile.TemporaryDirectory(dir="/tmp") as home:  # the paths of Ray's sockets must be short
        # Without this file, Ray asks cloud providers' metadata services where it is, even with statistics off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("RAY_", "PYTEST_"))
        }
        environment |= {
            "HOME": home,
            "TMPDIR": home,
            "NUMBA_CACHE_DIR": str(cache_folder(Path(__file__).parent).parent),
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on any system, this keeps Ray to loopback
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_USAGE_STATS_REPORT_URL": "nowhere",  # for the one report that says that statistics are off
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": secrets.token_hex(32),
        }
        return subprocess.run([*UNSHARE, *LOOPBACK_UP, *words], env=environment, capture_output=True, text=True)


@pytest.mark.timeout(900)
def test_on_a_cluster_of_two_nodes():
    if not shutil.which("unshare"):
        pytest.skip("cannot make a network namespace: there is no unshare")
    if (trial := run_isolated("true")).returncode:
        pytest.skip(f"cannot make a network namespace: {trial.stderr.strip()}")
    done = run_isolated(
        sys.executable, "-m", "pytest", "-x", "--durations=0", Path(__file__).with_name("isolated.py")
    )
    print(done.stdout, done.stderr)
    assert done.returncode == 0


@pytest.mark.parametrize("address", ["local", "", "6379", "head:port", True])
def test_only_the_address_of_a_running_cluster_is_taken(address, monkeypatch):
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("Ray was asked to start"))
    with pytest.raises(NavalRogueError, match="address of a running cluster"):
        run_arena(["corsair", "admiral"], "Duel", games=2, ray=address)


def test_without_ray_the_message_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.delitem(sys.modules, "navalrogue_agents.cluster", raising=False)
    with pytest.raises(NavalRogueError, match=r"navalrogue\[ray\]"):
        run_arena(["corsair", "admiral"], "Duel", games=2, ray="auto")
