"""The checks that the game is balanced, played by the shipped trees and by trees that try to cheat it."""

from navalrogue_agents.balance.checks import Check, check_balance
from navalrogue_agents.balance.expedition import check_expedition

__all__ = ["Check", "check_balance", "check_expedition"]
