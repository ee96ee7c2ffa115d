"""Poses a model and draws it, with its reflection and its shadow."""

import math

from navalrogue.kernels.jit import fast_kernel
from navalrogue.kernels.records import clear
from navalrogue.kernels.vectors import clamp, relative, scaled, turned
from navalrogue.render.canvas import NEAR_M, Canvas, Lens, Strip, seen_from
from navalrogue.render.colour import OPAQUE, SHADOW_LENGTH, SUN, faded, lerp, lit, mixed
from navalrogue.render.mesh import UNBREAKABLE, Face, Finish, Models, Rig, Span, Vertex
from navalrogue.render.raster import Point, draw_quad, mirror_layer, solid_layer

_SMALLEST_PIXELS, _SMALLEST_MIRRORED_PIXELS = 0.8, 3.0
_CHARRED, _FLASH, _SHADOW = 0x241A18, 0xFFFFE6C0, 0x90021430
_SHADOW_PRIORITY = 0.01  # behind every reflection


class Actor:
    """A model in its place. Directions other than `heading` are in the model's own frame."""

    kind: int
    seen_m: complex  # in the camera's frame
    up_m: float
    heading: complex  # in the camera's frame
    scale: float
    breadth: float  # against its scale
    heel: complex  # the turn that takes up towards port
    pitch: complex  # the turn that takes ahead towards up
    sail: float
    billow: complex  # of the sails by the wind, from -1 to 1 each way
    brace: complex  # the way that the yards face
    sheet: complex  # the turn of the booms
    downwind: complex
    damage: float
    tatter: float  # further damage, to the sails alone
    dye: int
    flash: float
    opacity: float
    reflects: bool
    casts_shadow: bool


@fast_kernel
def pose(actor: Actor, lens: Lens, kind: int, position_m: complex, up_m: float, heading: complex) -> None:
    """Upright, whole and of its own size."""
    clear(actor)
    actor.kind, actor.seen_m, actor.up_m = kind, seen_from(lens, position_m), up_m
    actor.heading, actor.heel, actor.pitch = relative(heading, lens.facing), 1 + 0j, 1 + 0j
    actor.scale = actor.breadth = actor.sail = actor.opacity = 1.0
    actor.reflects = True


@fast_kernel
def shows_in(lens: Lens, strip: Strip, seen_m: complex, radius_m: float) -> bool:
    """Whether a circle in the camera's frame may reach into the strip."""
    left, right = (lens.centre - strip.left) / lens.focal, (lens.centre - strip.right) / lens.focal
    return (
        seen_m.real + radius_m > NEAR_M
        and seen_m.imag - left * seen_m.real < radius_m * math.sqrt(1 + left * left)
        and right * seen_m.real - seen_m.imag < radius_m * math.sqrt(1 + right * right)
    )


@fast_kernel
def _ripple(cycles: float) -> float:
    phase = cycles - math.floor(cycles) - 0.5
    return phase * (8 - 16 * abs(phase))


@fast_kernel
def _in_the_wind(actor: Actor, vertex: Vertex, rig: int, mast_m: float, time_s: float) -> complex:
    from_mast_m = complex(lerp(vertex.furled_m, vertex.place_m, actor.sail)) - mast_m
    belly_m = complex(vertex.belly_m)
    if rig == Rig.FLYING:
        return (
            mast_m
            + (from_mast_m + scaled(belly_m, _ripple(0.3 * from_mast_m.real - 1.4 * time_s))) * actor.downwind
        )
    fill = actor.billow.real if rig == Rig.BRACED else actor.billow.imag
    flutter = (0.2 - 0.14 * abs(fill)) * _ripple(0.13 * (vertex.place_m.imag + vertex.up_m) + 0.8 * time_s)
    from_mast_m += scaled(belly_m, (fill + flutter) * actor.sail)
    turn = actor.brace if rig == Rig.BRACED else actor.sheet if rig == Rig.SHEETED else 1 + 0j
    return mast_m + turned(from_mast_m, turn)


@fast_kernel
def on_board(actor: Actor, place_m: complex, up_m: float) -> Point:
    """Where a point in the model's own frame is."""
    section_m = complex(up_m, place_m.imag * actor.breadth) * actor.heel
    profile_m = complex(place_m.real, section_m.real) * actor.pitch
    seen_m = actor.seen_m + scaled(complex(profile_m.real, section_m.imag) * actor.heading, actor.scale)
    return seen_m.real, seen_m.imag, actor.up_m + profile_m.imag * actor.scale


@fast_kernel
def placed(actor: Actor, vertex: Vertex, rig: int, mast_m: float, time_s: float) -> Point:
    place_m, up_m = complex(vertex.place_m), float(vertex.up_m)
    if rig != Rig.FIXED:
        place_m, up_m = _in_the_wind(actor, vertex, rig, mast_m, time_s), lerp(vertex.furled_up_m, up_m, actor.sail)
    return on_board(actor, place_m, up_m)


@fast_kernel
def _normal(a: Point, b: Point, c: Point, d: Point) -> Point:
    one, other = (c[0] - a[0], c[1] - a[1], c[2] - a[2]), (d[0] - b[0], d[1] - b[1], d[2] - b[2])
    return (
        one[1] * other[2] - one[2] * other[1],
        one[2] * other[0] - one[0] * other[2],
        one[0] * other[1] - one[1] * other[0],
    )


@fast_kernel
def _paint(actor: Actor, face: Face, normal: Point, outwards: float, sun: complex) -> int:
    """`outwards` is 1 or -1, whichever turns the normal to the camera."""
    scale = outwards / math.sqrt(normal[0] * normal[0] + normal[1] * normal[1] + normal[2] * normal[2] + 1e-12)
    sunward = (0.78 * (normal[0] * sun.real + normal[1] * sun.imag) + 0.62 * normal[2]) * scale
    colour = int(faded(actor.dye, face.colour & 255)) if face.colour >> 24 else int(face.colour)
    colour = _CHARRED if actor.damage > face.frailty else colour
    if face.finish == Finish.LAMP:
        colour |= OPAQUE
    elif face.finish == Finish.CLOTH:
        colour = lit(colour, 0.58 + 0.3 * abs(sunward) + 0.06 * sunward, 0.99 + 0.1 * normal[2] * scale)
    else:
        colour = lit(colour, clamp(0.25 + 0.7 * sunward, 0.12, 1.0), 1 - 0.16 * normal[0] * scale)
    return int(faded(mixed(colour, _FLASH, actor.flash), int(256 * actor.opacity)))


@fast_kernel
def _reflected(point: Point) -> Point:
    return point[0], point[1], -point[2]


@fast_kernel
def _cast(point: Point, sun: complex) -> Point:
    reach_m = max(point[2], 0.0) * SHADOW_LENGTH
    return point[0] - sun.real * reach_m, point[1] - sun.imag * reach_m, 0.0


@fast_kernel
def _draw_face(canvas: Canvas, lens: Lens, strip: Strip, actor: Actor, face: Face, sun: complex) -> None:
    a = placed(actor, face.corners[0], face.rig, face.mast_m, lens.time_s)
    b = placed(actor, face.corners[1], face.rig, face.mast_m, lens.time_s)
    c = placed(actor, face.corners[2], face.rig, face.mast_m, lens.time_s)
    d = placed(actor, face.corners[3], face.rig, face.mast_m, lens.time_s)
    normal = _normal(a, b, c, d)
    faces_us = normal[0] * a[0] + normal[1] * a[1] + normal[2] * (a[2] - lens.height_m) < 0
    if not faces_us and face.finish == Finish.SOLID:
        return
    colour = _paint(actor, face, normal, 1.0 if faces_us else -1.0, sun)
    draw_quad(solid_layer(canvas, lens, strip), a, b, c, d, colour)
    if face.size_m * lens.focal < _SMALLEST_MIRRORED_PIXELS * a[0]:
        return
    if actor.reflects:
        mirror = mirror_layer(canvas, lens, strip, 1.0)
        draw_quad(mirror, _reflected(a), _reflected(b), _reflected(c), _reflected(d), colour)
    if actor.casts_shadow:
        shadows = mirror_layer(canvas, lens, strip, _SHADOW_PRIORITY)
        draw_quad(shadows, _cast(a, sun), _cast(b, sun), _cast(c, sun), _cast(d, sun), _SHADOW)


@fast_kernel
def _reaches(lens: Lens, strip: Strip, actor: Actor, span: Span, sun: complex) -> bool:
    leaning = abs(actor.heel.imag) + abs(actor.pitch.imag)
    radius_m = (span.radius_m * max(actor.breadth, 1.0) + span.height_m * leaning) * actor.scale
    shadow_m = scaled(sun, 0.8 * SHADOW_LENGTH * span.height_m * actor.scale)
    return shows_in(lens, strip, actor.seen_m, radius_m) or (
        actor.casts_shadow and shows_in(lens, strip, actor.seen_m - shadow_m, radius_m)
    )


@fast_kernel
def draw_actor(canvas: Canvas, lens: Lens, strip: Strip, models: Models, actor: Actor) -> None:
    span, sun = models.spans[actor.kind], relative(SUN, lens.facing)
    if not _reaches(lens, strip, actor, span, sun):
        return
    smallest_m = _SMALLEST_PIXELS * actor.seen_m.real / (lens.focal * actor.scale)
    for index in range(span.first_face, span.end_face):
        face = models.faces[index]
        if face.size_m < smallest_m:
            break
        if face.finish != Finish.CLOTH or min(actor.damage + actor.tatter, UNBREAKABLE) <= face.frailty:
            _draw_face(canvas, lens, strip, actor, face, sun)
