"""The compiled leaves. A new one is a function under `@leaf`, in one of these modules."""

from navalrogue.ai.leaves import classic, combat, expedition, fleet, logic, navigation, orders, tactics, trading

__all__ = ["classic", "combat", "expedition", "fleet", "logic", "navigation", "orders", "tactics", "trading"]
