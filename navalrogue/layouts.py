"""The two shapes of observation and action: the standard one, and the expedition's, which appends to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from navalrogue.actions import ALL_BRANCHES, BRANCHES
from navalrogue.senses.features import ALL_FEATURES, FEATURES, Feature


@dataclass(frozen=True, eq=False)
class Layout:
    name: str
    features: tuple[Feature, ...]
    branches: Mapping[str, tuple[str, ...]]

    @cached_property
    def choices(self) -> tuple[int, ...]:
        return tuple(map(len, self.branches.values()))

    @cached_property
    def mask_size(self) -> int:
        return sum(self.choices)

    def __reduce__(self) -> str:
        """A copy or a pickle is the same object."""
        return self.name


STANDARD = Layout("STANDARD", FEATURES, BRANCHES)
EXPEDITION = Layout("EXPEDITION", ALL_FEATURES, ALL_BRANCHES)
LAYOUTS = (STANDARD, EXPEDITION)
