"""What loads, and how the rest is refused."""

import codecs

import pytest

from navalrogue import NavalRogueError
from navalrogue.ai import load_tree, shipped_trees
from navalrogue.ai.compiler import MAX_NODES
from navalrogue.ai.reader import MAX_BYTES, MAX_DEPTH, MAX_FILES
from navalrogue.state import BOARD_KEYS
from tree_files import document, write_tree

OK = "<AlwaysSuccess/>"
FROM_AN_EDITOR = """<?xml version="1.0" encoding="UTF-8"?>
<root BTCPP_format="4" BTCPP_version="4.6.2">
  <BehaviorTree ID="Guard" _description="Keeps watch">
    <Sequence name="">
      <Condition ID="Check" value="own.hull" above="{least}" below="" _skipIf=""/>
      <Action ID="Sleep" name="café" msec="{rest}" _description="A pause"/>
    </Sequence>
  </BehaviorTree>
  <BehaviorTree ID="Main">
    <SubTree ID="Guard" least="0.5" rest="" _autoremap="false"/>
  </BehaviorTree>
  <BehaviorTree ID="Untitled"/>
  <!-- Description of Node Models (used by Groot) -->
  <TreeNodesModel>
    <Condition ID="Check" editable="true"><input_port name="value">Some words</input_port></Condition>
    <SubTree ID="Guard" editable="true"><input_port name="least" default="0.1"/><input_port name="rest" default="700"/></SubTree>
  </TreeNodesModel>
</root>
"""  # noqa: E501


def refusal(path):
    with pytest.raises(NavalRogueError) as error:
        load_tree(path)
    assert len(str(error.value)) < 1000
    return str(error.value)


def saved(path, contents):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return path


def including(*paths, body=OK):
    return document(body).replace("</root>", "".join(f'<include path="{path}"/>' for path in paths) + "</root>")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("<Fier/>", "unknown node 'Fier'; did you mean 'Fire'?"),
        ('<Action ID="sequence"/>', "did you mean 'Sequence'?"),
        ("<Action/>", "Action needs an ID"),
        ('<Check value="1" belw="2"/>', "unknown port 'belw'; did you mean 'below'?"),
        ('<Is value="own.hul"/>', "unknown sense 'own.hul'; did you mean 'own.hull'?"),
        ('<RouteTo point="prot"/>', "unknown place 'prot'; did you mean 'port'?"),
        ('<SetBlackboard output_key="k" value="frontir"/>', "did you mean 'frontier'?"),
        ('<SetRudder side="starbord"/>', "did you mean 'starboard'?"),
        ('<SubTree ID="Othr"/>', "unknown tree 'Othr'; did you mean 'Other'?"),
        ('<SubTree ID="main"/>', "contains itself"),
        ('<SubTree ID="Other" _autoremap="yes"/>', "_autoremap must be true or false"),
        ('<SubTree ID="Other" _autoRemap="true"/>', "did you mean '_autoremap'?"),
        ("<Sleep/>", "port msec: a value is required"),
        ('<Sleep msec="0,5"/>', "'0,5' is not a number"),
        ('<Sleep msec="nan"/>', "'nan' is not a number between"),
        ('<Sleep msec="1e30"/>', "is not a number between"),
        ('<Sleep msec="{open"/>', "or a key"),
        ('<SetBlackboard output_key="two words" value="1"/>', "is not a blackboard key"),
        ('<SetAnchor down="2"/>', "not true or false"),
        (f'<Repeat num_cycles="1.5">{OK}</Repeat>', "not a whole number"),
        ('<Sequence><SetBlackboard output_key="goal" value="1"/><Is value="{gaol}"/></Sequence>', "mean 'goal'?"),
        ("<Sequence/>", "Sequence takes 1 or more children, not 0"),
        (f"<Inverter>{OK * 2}</Inverter>", "Inverter takes 1 child, not 2"),
        (f"<Fire>{OK}</Fire>", "Fire takes no children, not 1"),
        (f'<Switch3 variable="1" case_1="1" case_2="2" case_3="3">{OK}</Switch3>', "takes 4 children, not 1"),
        (f'<Parallel success_count="2">{OK}</Parallel>', "success_count is more than the 1 children"),
        (f"<Utility>{OK}</Utility>", "are Option"),
        (f"<Option>{OK}</Option>", "are Option"),
        ('<Consider input="1"/>', "no other node holds Consider"),
        ('<Utility><Option><Consider input="1"/></Option></Utility>', "and then one node"),
        ('<Script code="a:=1"/>', "Script is not supported"),
        ('<Fire _skipIf="a"/>', "_skipIf is not supported"),
        (f'<LoopInt queue="1;2">{OK}</LoopInt>', "LoopInt is not supported"),
        (f"<SequenceStar>{OK}</SequenceStar>", "calls it SequenceWithMemory"),
        ("<Engage>170</Engage>", "stray text '170'"),
        ("<Sequence></Fallback>", "not valid XML: mismatched tag"),
        ('<Fire name="&secret;"/>', "not valid XML: undefined entity"),
        (f"<{'x' * 500_000}/>", "longer than the limit of 100 characters"),
        ("<Fire " + " ".join(f'a{number}="1"' for number in range(50_000)) + "/>", "of 100 attributes"),
        (f"<Sequence>{'<a/>' * 200_000}</Sequence>", "limited to 20,000 elements"),
        ("<a>" * 300_000, f"more than {MAX_DEPTH} nodes deep"),
    ],
    ids=lambda text: text[:30],
)
def test_a_fault_is_named_with_its_file_and_line(tmp_path, body, message):
    path = write_tree(tmp_path, body, Other=OK)
    assert refusal(path).startswith(f"{path}, line 2: ")
    assert message in refusal(path)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "line 1: not valid XML"),
        (b"\x89PNG\r\n", "not valid XML"),
        ("\n\n" + document("<Fier/>"), "line 4: unknown node"),
        ('<?xml version="1.0" encoding="shift_jis"?><root/>', "save the file as UTF-8"),
        ('<?xml version="1.0" encoding="nonesuch"?><root/>', "save the file as UTF-8"),
        ('<!DOCTYPE root [<!ENTITY a "b">]>' + document(OK), "line 1: DOCTYPE and entity declarations"),
        ('<!DOCTYPE root SYSTEM "other.dtd">' + document(OK), "line 1: DOCTYPE and entity declarations"),
        (document(OK).replace('"4"', '"3"'), 'must start with <root BTCPP_format="4">'),
        ("<root/>", "holds no BehaviorTree"),
        (document(OK * 2), "exactly one child, not 2"),
        (document(OK, main=OK), "line 4: the tree 'main' is already defined"),
        (document(OK).replace("BehaviorTree", "BehaviourTree"), "did you mean 'BehaviorTree'?"),
        (document(OK).replace('execute="main"', 'execute="mian"'), "did you mean 'main'?"),
        (document(OK, Other=OK).replace(' main_tree_to_execute="main"', ""), "which to run of main, Other"),
        (document(OK) + " " * MAX_BYTES, "larger than the limit"),
        (including(*["voyage.xml"] * 10_000), "trees and includes in all"),
        (including("x" * 100_000), "the include"),
        (including("voyag.xml"), "did you mean 'voyage.xml'?"),
    ],
    ids=lambda text: repr(text[:30]),
)
def test_a_faulty_file_is_refused(tmp_path, contents, message):
    assert message in refusal(saved(tmp_path / "tree.xml", contents))


def test_what_is_not_a_tree_file_is_refused(tmp_path):
    assert "did you mean 'admiral'?" in refusal("admirl")
    assert "cannot read tree" in refusal(tmp_path / "absent.xml")
    assert "unknown tree" in refusal(tmp_path)
    assert "a shipped name or the path" in refusal(3)


def test_limits_admit_exactly_what_they_state(tmp_path):
    def wide(nodes):
        return write_tree(tmp_path, f"<Sequence>{OK * (nodes - 1)}</Sequence>")

    def deep(nodes):
        return write_tree(tmp_path, "<Inverter>" * (nodes - 1) + OK + "</Inverter>" * (nodes - 1))

    def keyed(keys):
        setters = "".join(f'<SetBlackboard output_key="k{key}" value="1"/>' for key in range(keys))
        return write_tree(tmp_path, f"<Sequence>{setters}</Sequence>")

    for build, limit in ((wide, MAX_NODES), (deep, MAX_DEPTH), (keyed, BOARD_KEYS)):
        assert len(load_tree(build(limit)).nodes) >= limit
        assert f" {limit} " in refusal(build(limit + 1))


@pytest.mark.parametrize(("uses", "levels"), [(8, 25), (1, 200)])
def test_subtrees_cannot_multiply_past_the_limits(tmp_path, uses, levels):
    calls = [f'<SubTree ID="T{level + 1}"/>' for level in range(levels)]
    subtrees = {f"T{level}": f"<Sequence>{call * uses}</Sequence>" for level, call in enumerate(calls)}
    path = write_tree(tmp_path, '<SubTree ID="T0"/>', **subtrees, **{f"T{levels}": OK})
    assert "with its subtrees in place" in refusal(path)


def test_a_subtree_has_its_own_blackboard(tmp_path):
    body = '<Sequence><SetBlackboard output_key="k" value="1"/><SubTree ID="Inner" {}/></Sequence>'
    assert "pass it to the subtree" in refusal(write_tree(tmp_path, body.format(""), Inner='<Is value="{k}"/>'))
    path = write_tree(tmp_path, body.format('limt="3"'), Inner='<Is value="{limit}"/>')
    assert "did you mean 'limt'?" in refusal(path)
    path = write_tree(tmp_path, body.format('k="3"'), Inner='<SetBlackboard output_key="k" value="2"/>')
    assert "as a constant" in refusal(path)


def test_includes_are_found_from_the_including_file_and_read_once(tmp_path):
    saved(tmp_path / "parts/a.xml", '<root><include path="../b.xml"/></root>')
    part = saved(tmp_path / "b.xml", '<root>\n\n<BehaviorTree ID="B"><Fire/></BehaviorTree></root>')
    main = saved(tmp_path / "main.xml", including("parts\\a.xml", "./b.xml", body='<SubTree ID="B"/>'))
    assert len(load_tree(main).files) == 3
    part.write_text(part.read_text().replace("Fire", "Fier"))
    assert refusal(main).startswith(f"{part.resolve()}, line 3: unknown node")


def test_a_file_beside_the_tree_comes_before_a_shipped_one(tmp_path):
    main = saved(tmp_path / "mine.xml", shipped_trees()["admiral"].read_bytes())
    assert (load_tree(main).table == load_tree("admiral").table).all()
    saved(tmp_path / "voyage.xml", "<root/>")
    assert "unknown tree" in refusal(main)


def test_include_cycles_and_long_chains_are_refused(tmp_path):
    for number in range(MAX_FILES + 1):
        saved(tmp_path / f"{number}.xml", f'<root><include path="{number + 1}.xml"/></root>')
    assert f"limited to {MAX_FILES} files" in refusal(tmp_path / "0.xml")
    saved(tmp_path / "2.xml", '<root>\n<include path="0.xml"/></root>')
    assert "2.xml, line 2: the include '0.xml' makes a cycle" in refusal(tmp_path / "0.xml")


def test_includes_stay_inside_the_folder(tmp_path):
    outside, main = saved(tmp_path / "outside.xml", "<root/>"), saved(tmp_path / "inside/main.xml", "")
    (main.parent / "link.xml").symlink_to(outside)
    (main.parent / "up").symlink_to(tmp_path, target_is_directory=True)
    (main.parent / "loop.xml").symlink_to(main.parent / "loop.xml")
    for path in ("../outside.xml", "..\\outside.xml", outside, "link.xml", "up/outside.xml", "../absent.xml"):
        assert "outside the tree's folder" in refusal(saved(main, including(path)))
    assert "include 'loop.xml'" in refusal(saved(main, including("loop.xml")))


@pytest.mark.parametrize(
    "contents",
    [
        FROM_AN_EDITOR,
        codecs.BOM_UTF8 + FROM_AN_EDITOR.replace("\n", "\r\n").encode(),
        "\n  \n" + FROM_AN_EDITOR,
        FROM_AN_EDITOR.replace("UTF-8", "UTF-16").encode("utf-16"),
        FROM_AN_EDITOR.replace("UTF-8", "windows-1252").encode("cp1252"),
        FROM_AN_EDITOR.replace("own.hull", " Own.Hull ").replace('"false"', '"FALSE"'),
    ],
    ids=["plain", "bom and crlf", "blank lines", "utf-16", "windows-1252", "letter case"],
)
def test_a_file_as_an_editor_saves_it_loads(tmp_path, contents):
    tree = load_tree(saved(tmp_path / "Edited.XML", contents))
    assert [(node.type.name, node.label) for node in tree.nodes] == [
        ("SubTree", "Guard"),
        ("Sequence", ""),
        ("Check", ""),
        ("Sleep", "café"),
    ]
    literals = tree.table["literals"]
    assert literals[2, 1:3].tolist() == [0.5, float("inf")] and literals[3, 0] == 700


def test_an_editors_project_file_loads(tmp_path):
    saved(tmp_path / "trees.xml", FROM_AN_EDITOR)
    project = '<root BTCPP_format="4" project_name="Project"><include path="trees.xml"/><TreeNodesModel/></root>'
    assert len(load_tree(saved(tmp_path / "ships.btproj", project)).nodes) == 4
