"""`navalrogue tree` and `--plugin`."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

from navalrogue.ai import load_tree, shipped_trees
from navalrogue.ai.catalogue import NODE_TYPES, REQUIRED
from navalrogue.ai.table import Key, Kind
from tree_files import document, write_tree

PLUGIN = "from navalrogue.ai import register_service\nregister_service('Mine', lambda seats: {'x': 1}, ['x'])\n"


@pytest.mark.parametrize("name", shipped_trees())
def test_a_copy_is_the_same_tree_and_stands_alone(run, tmp_path, name):
    run(f"tree copy {name} new/mine.xml")
    tree = load_tree("new/mine.xml")
    assert (tree.table == load_tree(name).table).all()
    assert {path.parent for path in tree.files} == {(tmp_path / "new").resolve()}
    assert f"Nodes: {len(tree.nodes)}" in run("tree check new/mine.xml")


def test_nothing_of_the_users_is_overwritten(run):
    for name in ("mine.xml", "voyage.xml"):
        Path(name).write_text("precious")
    assert "exists already" in run("tree copy corsair mine.xml", fails=True)
    assert "Kept voyage.xml" in run("tree copy corsair other.xml")
    assert "must end in .svg" in run("tree show corsair --out mine.xml", fails=True)
    assert "is not a palette" in run("tree palette --out mine.xml", fails=True)
    assert Path("mine.xml").read_text() == Path("voyage.xml").read_text() == "precious"
    assert run("tree palette --out nodes.xml") == run("tree palette --out nodes.xml")


def test_faults_are_one_message(run):
    Path("bad.xml").write_text(document("<Fier/>"))
    assert run("tree check bad.xml", fails=True) == (
        "Error: bad.xml, line 2: unknown node 'Fier'; did you mean 'Fire'?\n"
    )
    assert "did you mean 'corsair'?" in run("tree copy corsiar a.xml", fails=True)
    assert "includes a file called voyage.xml" in run("tree copy corsair voyage.xml", fails=True)


def test_text_folds_a_repeated_subtree_or_one_that_was_not_ticked(run):
    body = (
        '<Sequence name="top"><Inverter><SubTree ID="A"/></Inverter><Sleep msec="900"/><SubTree ID="A"/></Sequence>'
    )
    Path("a.xml").write_text(document(body, A="<AlwaysFailure/>"))
    assert run("tree show a.xml").splitlines() == [
        'Sequence "top"',
        "|- Inverter",
        '|  `- SubTree "A"',
        "|     `- AlwaysFailure",
        "|- Sleep msec=900",
        '`- SubTree "A" (as above)',
    ]
    assert run("tree show a.xml --after 1").splitlines() == [
        'running   Sequence "top"',
        "success   |- Inverter",
        'failure   |  `- SubTree "A"',
        "failure   |     `- AlwaysFailure",
        "running   |- Sleep msec=900",
        'inactive  `- SubTree "A" (folded)',
    ]


def test_labels_stay_text(run):
    Path("a.xml").write_text(document('<Fire name="&lt;script&gt;a &amp; [red]&#10;&#155;b&lt;/script&gt;"/>'))
    title = 'Fire "<script>a & [red]  b</script>"'
    assert run("tree show a.xml") == f"{title}\n"
    run("tree show a.xml --out a.svg")
    elements = [(element.tag.rpartition("}")[2], element.text) for element in ElementTree.parse("a.svg").iter()]
    assert ("text", title) in elements and {tag for tag, _ in elements} == {"svg", "title", "rect", "text"}


def test_the_palette_lists_every_added_node_with_its_true_defaults(run, tmp_path):
    entries = list(ElementTree.fromstring(run("tree palette")).find("TreeNodesModel"))
    assert {entry.get("ID") for entry in entries} == {
        name for name, node in NODE_TYPES.items() if not node.standard
    }
    for entry in entries:
        node_type, ports = NODE_TYPES[entry.get("ID")], entry.findall("*[@name]")
        assert entry.find("*/Metadata").get("description") and len(ports) == len(node_type.ports)
        if node_type.kind != Kind.LEAF or any(port.kind is Key for port in node_type.ports):
            continue
        values = {float: "1", bool: "true", complex: "here"}
        needed = {
            p.name: values.get(p.kind) or next(iter(p.kind)).name for p in node_type.ports if p.default is REQUIRED
        }
        filled = {port.get("name"): port.get("default", "") for port in ports} | needed
        short, full = (
            load_tree(
                write_tree(tmp_path, ElementTree.tostring(ElementTree.Element(node_type.name, given), "unicode"))
            )
            for given in (needed, filled)
        )
        assert (short.table == full.table).all(), node_type.name


@pytest.mark.parametrize("plugin", ["my_leaves.py", "my_leaves"])
def test_a_plugin_serves_every_command(run, plugin):
    Path("my_leaves.py").write_text(PLUGIN)
    Path("a.xml").write_text(document('<Mine x="{x}"/>'))
    assert "unknown node 'Mine'" in run("tree check a.xml", fails=True)
    assert "success   Mine" in run(f"--plugin {plugin} tree show a.xml --after 1")
    assert 'ID="Mine"' in run(f"--plugin {plugin} tree palette")


@pytest.mark.parametrize("plugin", ["absent.py", "absent", "json.absent", "a/b", "''"])
def test_a_missing_plugin_is_named(run, plugin):
    assert "plugin" in run(f"--plugin {plugin} tree palette", fails=True)
