"""Ticks a tree of scripted leaves in three engines: the reference, the interpreter uncompiled, and compiled.

A trace has a list for each tick of the tree: each leaf's start, continuation and halt, then the tree's status.
"""

import itertools
import random
from collections import Counter
from unittest import mock

import numpy as np
import pytest

from navalrogue.ai import controls, load_tree
from navalrogue.ai.catalogue import NODE_TYPES, NodeType
from navalrogue.ai.interpreter import decide
from navalrogue.ai.links import fill_in_statuses
from navalrogue.ai.plugins import Reply
from navalrogue.ai.table import (
    FAILURE,
    RUNNING,
    SHOWN_PLANE,
    SKIPPED,
    STATUS_PLANE,
    SUCCESS,
    Brain,
    Desk,
    Kind,
    Mark,
)
from navalrogue.kernels.records import named, zeros
from navalrogue.state import DECISION_TICKS, NOBODY, World
from navalrogue_envs.options import check_start

behaviortreepy = pytest.importorskip("behaviortreepy")

LEAF = "Scripted"
STATUSES = {"RUNNING": RUNNING, "SUCCESS": SUCCESS, "FAILURE": FAILURE, "SKIPPED": SKIPPED}
_NAMES = {status: name for name, status in STATUSES.items()}


class Script:
    """A leaf's results depend on its label and on how often it has been ticked.

    A label such as `a:RRS` spells them out, and repeats its last; any other draws them at random.
    """

    def __init__(self):
        self.trace, self.ticks = [], Counter()

    def answer(self, label, starting):
        count, spelt = self.ticks[label], label.partition(":")[2]
        self.ticks[label] += 1
        letter = spelt[min(count, len(spelt) - 1)] if spelt else random.Random(f"{label} {count}").choice("RRSSF")
        self.trace[-1].append(f"{'start' if starting else 'tick'} {label.partition(':')[0]}")
        return {"R": "RUNNING", "S": "SUCCESS", "F": "FAILURE"}[letter]

    def halted(self, label):
        self.trace[-1].append(f"halt {label.partition(':')[0]}")


def reference_trace(path, ticks):
    script, factory, status = Script(), behaviortreepy.BehaviorTreeFactory(), behaviortreepy.NodeStatus
    factory.register_simple_stateful_action(
        LEAF,
        lambda node: getattr(status, script.answer(node.name(), True)),
        lambda node: getattr(status, script.answer(node.name(), False)),
        lambda node: script.halted(node.name()),
    )
    tree = factory.create_tree_from_file(str(path))
    for _ in range(ticks):
        script.trace.append([])
        script.trace[-1].append(tree.tick_exactly_once().name)
    trace = [list(events) for events in script.trace]
    tree.halt_tree()
    return trace


class _Watcher(Script):
    """Sees a halt as a running leaf whose mark has been stopped."""

    def __init__(self, path):
        super().__init__()
        self.running, self.locate = set(), None
        NODE_TYPES[LEAF] = NodeType(LEAF, Kind.PYTHON, "Action", "", function=self.reply)
        try:
            self.tree = load_tree(path)
        finally:
            del NODE_TYPES[LEAF]

    def note_halts(self, statuses):
        for node in sorted(self.running):
            if statuses[STATUS_PLANE, node] != RUNNING:
                self.running.remove(node)
                self.halted(self.tree.nodes[node].label)

    def status_at(self, node, statuses):
        self.note_halts(statuses)
        status = self.answer(self.tree.nodes[node].label, node not in self.running)
        (self.running.add if status == "RUNNING" else self.running.discard)(node)
        return STATUSES[status]

    def reply(self, seats):
        return Reply(self.status_at(*self.locate()), {})

    def close_tick(self, statuses):
        self.note_halts(statuses)
        shown = statuses[SHOWN_PLANE, : len(self.tree.table)]
        self.trace[-1].append(_NAMES[fill_in_statuses(self.tree.table, shown.tolist())[0]])


def uncompiled_trace(path, ticks):
    """Python checks every index, which compiled code does not, and lets each halt be seen as it happens."""
    watcher, world = _Watcher(path), named(zeros(World, 1))[0]
    table, ship = watcher.tree.table, world.ships[0]
    statuses = np.zeros((2, len(table)), np.int8)
    brain = Brain(named(table), named(zeros(Mark, len(table))), *statuses, named(zeros(Desk, 1))[0])
    ship.mind.waiting_at = NOBODY

    def stop(brain, index, original=controls.stop):
        original(brain, index)
        watcher.note_halts(statuses)

    with mock.patch.object(controls, "stop", stop):
        for tick in range(ticks):
            watcher.trace.append([])
            world.tick = tick * DECISION_TICKS
            while not decide(world, None, ship, brain):
                ship.mind.answer = watcher.status_at(int(ship.mind.waiting_at), statuses)
            watcher.close_tick(statuses)
    return watcher.trace


def with_halts_sorted(trace):
    """Compiled code is seen only between leaves, so the order of the halts in between is not."""
    runs = (itertools.groupby(events, lambda event: event.startswith("halt")) for events in trace)
    return [[event for halts, run in tick for event in (sorted(run) if halts else run)] for tick in runs]


def compiled_trace(path, ticks, simulation):
    """The tree sails the opponent in the simulation's one duel, whose steps are one decision long."""
    watcher, observations = _Watcher(path), simulation.new_observations()
    simulation.configure(opponent=watcher.tree)
    simulation.reset(check_start(0, None, 1), observations)
    statuses, waiting_at = simulation.batch.statuses[0, 1], simulation.batch.worlds["ships"]["mind"]["waiting_at"]
    watcher.locate = lambda: (int(waiting_at[0, 1]), statuses)
    for _ in range(ticks):
        watcher.trace.append([])
        simulation.step(np.zeros_like(simulation.actions), observations)
        watcher.close_tick(statuses)
    return watcher.trace
