"""The interpreter against BehaviorTree.CPP, and by hand where that reads the wall clock or is at fault."""

import re

import pytest

from navalrogue.ai.catalogue import NODE_TYPES
from navalrogue_envs.simulation import Simulation
from random_trees import RandomTree
from tracing import compiled_trace, reference_trace, uncompiled_trace, with_halts_sorted
from tree_files import write_tree

TICKS = 12
TIMERS = {"Timeout", "Delay", "Sleep"}
# The reference will not load some trees with two Async nodes side by side, and throws on a skipped condition.
REFERENCE_REFUSES = "more than one async child|unexpected happened in IfThenElse|WhileDoElse.*not allowed"


@pytest.fixture(scope="module")
def duel():
    return Simulation("Duel")


def cases(folder, seeds):
    """Each random tree that the reference runs, with its trace there. Odd seeds have nodes that skip."""
    ran, tags = 0, set()
    for seed in seeds:
        path, xml = folder / f"seed{seed}.xml", RandomTree(seed, skips=seed % 2).xml
        path.write_text(xml)
        try:
            expected = reference_trace(path, TICKS)
        except RuntimeError as error:
            assert re.search(REFERENCE_REFUSES, str(error))
            continue
        ran, tags = ran + 1, tags | set(re.findall(r"<(\w+)", xml))
        yield path, expected
    assert ran > 0.9 * len(seeds)
    assert tags >= {name for name, node_type in NODE_TYPES.items() if node_type.standard} - TIMERS


def test_random_trees_tick_and_halt_as_in_the_reference(tmp_path):
    for path, expected in cases(tmp_path, range(200)):
        assert uncompiled_trace(path, TICKS) == expected, path


def test_compiled_interpreter_does_the_same(tmp_path, duel):
    for path, expected in cases(tmp_path, range(1000, 1300)):
        assert with_halts_sorted(compiled_trace(path, TICKS, duel)) == with_halts_sorted(expected), path


@pytest.mark.parametrize(
    ("call", "top"),
    [
        ('<SubTree ID="Loop" times="2"/>', ""),
        ('<SubTree ID="Outer" count="2"/>', ""),
        ('<SubTree ID="Loop" times="{n}"/>', "n"),
        ('<SubTree ID="Loop" times="{=}"/>', "times"),
        ('<SubTree ID="Loop" _autoremap="true"/>', "times"),
        ('<SubTree ID="Loop" _autoremap="true" times="2"/>', "n"),
        ('<SubTree ID="Outer" count="{@n}"/>', "n"),
    ],
)
def test_subtree_ports_carry_a_value_as_in_the_reference(tmp_path, call, top):
    path = write_tree(
        tmp_path,
        f'<Sequence><SetBlackboard output_key="{top or "unused"}" value="2"/>{call}</Sequence>',
        Outer='<SubTree ID="Loop" times="{count}"/>',
        Loop='<Repeat num_cycles="{times}"><Scripted name="a:S"/></Repeat>',
    )
    expected = [["start a", "RUNNING"], ["start a", "SUCCESS"]]
    assert uncompiled_trace(path, 2) == reference_trace(path, 2) == expected


# Decisions are 200 ms apart, and ticks of the tree are parted by "|".
BY_HAND = {
    "timeout halts a running child": (
        '<Timeout msec="500"><Scripted name="a:R"/></Timeout>',
        "start a, RUNNING | tick a, RUNNING | tick a, RUNNING | halt a, FAILURE | start a, RUNNING",
    ),
    "timeout starts afresh after its child ends": (
        '<Timeout msec="400"><Scripted name="a:RSR"/></Timeout>',
        "start a, RUNNING | tick a, SUCCESS | start a, RUNNING | tick a, RUNNING | halt a, FAILURE",
    ),
    "timeout of zero never fires": (
        '<Timeout msec="0"><Scripted name="a:R"/></Timeout>',
        "start a, RUNNING | tick a, RUNNING",
    ),
    "delay waits before each start": (
        '<Delay delay_msec="400"><Scripted name="a:RF"/></Delay>',
        "RUNNING | RUNNING | start a, RUNNING | tick a, FAILURE | RUNNING | RUNNING | start a, FAILURE",
    ),
    "a halted delay starts again": (
        '<ReactiveSequence><Scripted name="c:SFS"/>'
        '<Delay delay_msec="400"><AlwaysSuccess/></Delay></ReactiveSequence>',
        "start c, RUNNING | start c, FAILURE | start c, RUNNING | start c, RUNNING | start c, SUCCESS",
    ),
    "sleep": ('<Sleep msec="300"/>', "RUNNING | RUNNING | SUCCESS | RUNNING"),
    "sleep of zero": ('<Sleep msec="0"/>', "SUCCESS | SUCCESS"),
    "cooldown runs from its child's end": (
        '<Cooldown msec="600"><Scripted name="a:RS"/></Cooldown>',
        "start a, RUNNING | tick a, SUCCESS | FAILURE | FAILURE | start a, SUCCESS | FAILURE",
    ),
    "a halt starts no cooldown": (
        '<Timeout msec="200"><Cooldown msec="9000"><Scripted name="a:R"/></Cooldown></Timeout>',
        "start a, RUNNING | halt a, FAILURE | start a, RUNNING",
    ),
    "services run on entry and at the interval, whatever they return": (
        '<Service interval_s="0.4"><Scripted name="s:FR"/><Scripted name="a:RRSR"/></Service>',
        "start s, start a, RUNNING | tick a, RUNNING | start s, halt s, tick a, SUCCESS"
        " | start s, halt s, start a, RUNNING",
    ),
    "a condition that is an action runs again, where the reference keeps its first result": (
        '<WhileDoElse><Scripted name="c:SF"/><Scripted name="a:R"/><Scripted name="b:R"/></WhileDoElse>',
        "start c, start a, RUNNING | start c, halt a, start b, RUNNING",
    ),
    "so does one that failed with no else": (
        '<IfThenElse><Scripted name="c:FS"/><Scripted name="a:S"/></IfThenElse>',
        "start c, FAILURE | start c, start a, SUCCESS",
    ),
    "a skipped condition skips the branch, where the reference throws": (
        '<IfThenElse><RunOnce><AlwaysSuccess/></RunOnce><Scripted name="a:S"/></IfThenElse>',
        "start a, SUCCESS | SKIPPED",
    ),
}


@pytest.mark.parametrize(("body", "story"), BY_HAND.values(), ids=BY_HAND)
def test_by_hand(tmp_path, duel, body, story):
    expected = [tick.split(", ") for tick in story.split(" | ")]
    assert compiled_trace(write_tree(tmp_path, body), len(expected), duel) == expected


def test_a_reset_clears_what_a_tree_remembers(tmp_path, duel):
    steps = '<RunOnce><Scripted name="a:S"/></RunOnce><Cooldown msec="9000"><Scripted name="b:S"/></Cooldown>'
    path = write_tree(tmp_path, f'<SequenceWithMemory>{steps}<Scripted name="c:R"/></SequenceWithMemory>')
    expected = [["start a", "RUNNING"], ["start b", "RUNNING"], ["start c", "RUNNING"]]
    assert compiled_trace(path, 3, duel) == compiled_trace(path, 3, duel) == expected


@pytest.mark.parametrize(
    ("opening", "closing", "results"),
    [
        ('<Repeat num_cycles="-1">', "</Repeat>", "RS"),
        ('<Repeat num_cycles="1">', "</Repeat>", "RS"),
        ('<Repeat num_cycles="1e9">', "</Repeat>", "S"),
        ('<RetryUntilSuccessful num_attempts="-1">', "</RetryUntilSuccessful>", "RF"),
        ('<Repeat num_cycles="2"><Utility interval_s="0"><Option>', "</Option></Utility></Repeat>", "RS"),
        (
            '<RetryUntilSuccessful num_attempts="-1"><Utility><Option>',
            "</Option></Utility></RetryUntilSuccessful>",
            "F",
        ),
    ],
)
def test_nested_loops_do_bounded_work_in_a_tick(tmp_path, opening, closing, results):
    depth = 63 // opening.count("<")
    path = write_tree(tmp_path, f'{opening * depth}<Scripted name="a:{results}"/>{closing * depth}')
    assert max(map(len, uncompiled_trace(path, 20))) <= depth + 2  # a loop starts its child at most once more
