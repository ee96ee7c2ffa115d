import shlex

import pytest

from navalrogue.ai.catalogue import NODE_TYPES
from navalrogue_cli.main import main
from scenes import Scene
from tree_files import write_tree


@pytest.fixture(autouse=True)
def forget_python_leaves():
    built_in = set(NODE_TYPES)
    yield
    for name in set(NODE_TYPES) - built_in:
        del NODE_TYPES[name]


@pytest.fixture
def stage(tmp_path):
    """Makes a scene in which these nodes sail the player's ship."""
    return lambda body, *scenario, **keywords: Scene(*scenario, captain=write_tree(tmp_path, body), **keywords)


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder, and returns what it printed, or its complaint if that is expected."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)

    def run(command, fails=False):
        with pytest.raises(SystemExit) as ending:
            main(shlex.split(command))
        printed = capsys.readouterr()
        assert ending.value.code == fails, printed.err
        return printed.err if fails else printed.out

    return run
