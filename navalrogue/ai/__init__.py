"""Behaviour trees: read from XML, compiled to a table of nodes, and interpreted inside the step kernel."""

from navalrogue.ai.compiler import Tree, load_tree, shipped_trees
from navalrogue.ai.plugins import Seats, register_helm, register_service

__all__ = ["Seats", "Tree", "load_tree", "register_helm", "register_service", "shipped_trees"]
