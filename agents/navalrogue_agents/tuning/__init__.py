"""Sets a tree's numeric ports for a reward, by CMA-ES, and writes the result as a new tree file."""

from navalrogue_agents.tuning.knobs import Knob, list_knobs
from navalrogue_agents.tuning.search import Tuning, tune

__all__ = ["Knob", "Tuning", "list_knobs", "tune"]
