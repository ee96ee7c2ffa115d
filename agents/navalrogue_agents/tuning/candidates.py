"""A tree with other numbers in its ports."""

import dataclasses
from collections.abc import Mapping, Sequence
from pathlib import Path

from navalrogue.ai import Tree, load_tree
from navalrogue.batch.arrays import copy_of
from navalrogue_agents.tuning.knobs import Knob
from navalrogue_agents.tuning.source import Source

Values = Mapping[Knob, float]


class Candidates:
    """`draft` is a file that it may write. `ends` has, for each knob, the trees at both ends of its range."""

    def __init__(self, source: Source, knobs: Sequence[Knob], draft: Path) -> None:
        self._source, self._draft = source, draft
        self._original = self.written({})
        self.ends = {knob: [self.written({knob: knob.at(end)}) for end in (0, 1)] for knob in knobs}
        self._places = {
            knob: low.table["literals"] != high.table["literals"] for knob, (low, high) in self.ends.items()
        }

    def written(self, values: Values) -> Tree:
        """Through the text that a file would hold."""
        self._draft.write_bytes(self._source.write([knob.edit(values[knob]) for knob in values], merged=True))
        return load_tree(self._draft)

    def patched(self, values: Values) -> Tree:
        """The same table without compiling, which would hold up a cluster's workers, who all wait for it."""
        table = copy_of(self._original.table)
        for knob, value in values.items():
            table["literals"][self._places[knob]] = value
        return dataclasses.replace(self._original, table=table)
