"""What a hand-made chart's marks say about placement. On any other terrain each answer is zero."""

from navalrogue.kernels.jit import expedition_kernel, kernel
from navalrogue.kernels.vectors import length
from navalrogue.state import World


@expedition_kernel
def marked_player_m(world: World) -> complex:
    return world.rules.source.marks.player_m


@expedition_kernel
def marked_boss_m(world: World) -> complex:
    return world.rules.source.marks.boss_m


@expedition_kernel
def marked_ports(world: World) -> int:
    return world.rules.source.marks.port_count


@expedition_kernel
def marked_enemies(world: World) -> int:
    return world.rules.source.marks.enemy_count


@kernel
def _is_near(mark_m: complex, point_m: complex, distance_m: float) -> bool:
    return mark_m != 0 and length(mark_m - point_m) < distance_m


@expedition_kernel
def is_near_marked_boss(world: World, point_m: complex, distance_m: float) -> bool:
    return _is_near(marked_boss_m(world), point_m, distance_m)


@expedition_kernel
def is_near_marked_enemy(world: World, point_m: complex, distance_m: float) -> bool:
    marks, near = world.rules.source.marks, False
    for index in range(marks.enemy_count):
        near |= _is_near(marks.enemies_m[index], point_m, distance_m)
    return near


@kernel
def is_near_mark(world: World, point_m: complex, distance_m: float) -> bool:
    """Any but the boss's."""
    marks = world.rules.source.marks
    near = _is_near(marks.player_m, point_m, distance_m) or is_near_marked_enemy(world, point_m, distance_m)
    for index in range(marks.port_count):
        near |= _is_near(marks.ports_m[index], point_m, distance_m)
    for index in range(marks.beacon_count):
        near |= _is_near(marks.beacons_m[index], point_m, distance_m)
    return near
