"""The ring of recent events, from which viewers make smoke, sound and messages."""

from navalrogue.kernels.jit import kernel
from navalrogue.state import MAX_EVENTS, EventKind, World


@kernel
def report(
    world: World, kind: EventKind, ship_index: int, position_m: complex, height_m: float, amount: float
) -> None:
    event = world.events[world.event_count & (MAX_EVENTS - 1)]
    world.event_count += 1
    event.tick = world.tick
    event.kind = kind.value
    event.ship = ship_index
    event.position_m = position_m
    event.height_m = height_m
    event.amount = amount
