"""The compiled leaves. A new one is a function under `@leaf`, in one of these modules."""

from navalrogue.ai.leaves import classic, combat, fleet, logic, navigation, orders, trading

__all__ = ["classic", "combat", "fleet", "logic", "navigation", "orders", "trading"]
