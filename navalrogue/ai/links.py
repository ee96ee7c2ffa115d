"""Shortcuts through a node table, which spare the interpreter most of its visits to control nodes.

What a plain sequence, fallback or decorator does with a child's result is known in advance. So each node holds
where its success and its failure lead, and such parents are visited only to note which child is running.
"""

from collections.abc import Sequence

from navalrogue.ai.table import FAILURE, IDLE, RUNNING, SKIPPED, SUCCESS, Kind, Status
from navalrogue.kernels.records import Records
from navalrogue.state import NOBODY

# The result with which each goes on to its next child.
_CARRIES_ON = {
    **dict.fromkeys((Kind.SEQUENCE, Kind.REACTIVE_SEQUENCE), SUCCESS),
    **dict.fromkeys((Kind.FALLBACK, Kind.REACTIVE_FALLBACK), FAILURE),
}
# What each makes of a success, and of a failure.
_RESULTS = {
    **dict.fromkeys((*_CARRIES_ON, Kind.SUBTREE, Kind.OPTION), (SUCCESS, FAILURE)),
    Kind.INVERTER: (FAILURE, SUCCESS),
    Kind.FORCE_SUCCESS: (SUCCESS, SUCCESS),
    Kind.FORCE_FAILURE: (FAILURE, FAILURE),
}
_REACTIVE = (Kind.REACTIVE_SEQUENCE, Kind.REACTIVE_FALLBACK)
_ONE_WAY_IN = (*_RESULTS.keys() - _CARRIES_ON.keys(), Kind.KEEP_RUNNING)
_RESUMING = (Kind.SEQUENCE, Kind.FALLBACK, Kind.IF_THEN_ELSE)
_HEEDS_RUNNING = (*_REACTIVE, Kind.PARALLEL, Kind.PARALLEL_ALL, Kind.SERVICE)


def link(table: Records, instant: Sequence[bool]) -> None:
    """`instant` marks the leaves that never run. A node above one that may be skipped is not linked."""
    kinds, parents, ends, lasts = (table[field].tolist() for field in ("kind", "parent", "end", "last_child"))
    nodes, may_skip = range(len(kinds)), [kind == Kind.RUN_ONCE for kind in kinds]
    linked, entries, running_tops = [False] * len(kinds), list(nodes), list(nodes)
    may_run = [kind not in _RESULTS and not is_instant for kind, is_instant in zip(kinds, instant, strict=True)]
    for node in reversed(nodes):
        may_run[max(parents[node], 0)] |= may_run[node]
        may_skip[max(parents[node], 0)] |= may_skip[node]
        linked[node] = kinds[node] in _RESULTS and not may_skip[node]
        if kinds[node] in _ONE_WAY_IN:
            entries[node] = entries[lasts[node]]
        elif linked[node] and (kinds[node] in _REACTIVE or not any(may_run[ends[node + 1] : ends[node]])):
            entries[node] = entries[node + 1]
    exits = [[(node, SUCCESS, 0), (node, FAILURE, 0)] for node in nodes]
    for node, parent in enumerate(parents):
        if parent == NOBODY:
            continue
        kind, is_last = kinds[parent], node == lasts[parent]
        if linked[parent] or kind not in _HEEDS_RUNNING or (kind == Kind.SERVICE and is_last):
            running_tops[node] = running_tops[parent]
        if kind == Kind.SERVICE and not is_last:
            exits[node] = [(node, status, entries[ends[node]]) for status in (SUCCESS, FAILURE)]
        for way, status in enumerate((SUCCESS, FAILURE) if linked[parent] else ()):
            carries_on = status == _CARRIES_ON.get(kind) and not is_last
            passed_up = exits[parent][_RESULTS[kind][way] == FAILURE]
            exits[node][way] = (node, status, entries[ends[node]]) if carries_on else passed_up
    table["resumes"] = [kind in _RESUMING for kind in kinds]
    table["linked"], table["entry"], table["running_top"], table["exits"] = linked, entries, running_tops, exits


def fill_in_statuses(table: Records, shown: Sequence[Status]) -> list[Status]:
    """What every node returned, from what those that were visited did. IDLE is for one that was not ticked."""
    statuses, results = list(shown), [list[Status]() for _ in shown]
    for node, (kind, parent) in reversed(list(enumerate(table[["kind", "parent"]].tolist()))):
        if statuses[node] == IDLE and RUNNING in results[node]:
            statuses[node] = RUNNING
        elif statuses[node] == IDLE and results[node] and kind in _RESULTS:
            last = next((status for status in results[node] if status != _CARRIES_ON.get(kind)), results[node][0])
            statuses[node] = _RESULTS[kind][last == FAILURE]
        if statuses[node] not in (IDLE, SKIPPED) and parent != NOBODY:
            results[parent].insert(0, statuses[node])
    return statuses
