"""The outlook: all that a seat knows, as named numbers in the ship's frame and in real units.

This one declaration gives trees their senses, and gives observations their layout, bounds, decoder and table.
"""

from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple, get_args, get_origin

from navalrogue.kernels.records import Array, fields_of, offset_of
from navalrogue.senses import expedition_features as expedition
from navalrogue.senses.figures import Far, Near, Signed, Upto
from navalrogue.state import MAX_CONTACTS, PORTS_SHOWN
from navalrogue.upgrades import UPGRADES, WARE_COUNT, WARES

CRATES_SHOWN = 2

# Where the distance to the shore is sounded: (metres from the ship, degrees to port of the bow).
_AROUND = (0, 45, 90, 135, 180, -135, -90, -45)
PROBES = (
    *((28, degrees) for degrees in _AROUND),
    *((70, degrees) for degrees in (20, -20, *_AROUND) if degrees != 180),
    *((130, degrees) for degrees in (0, 25, 90, -90, -25)),
    (200, 0),
)


class Own:
    hull: Annotated[float, Upto(1, "Share of durability left")]
    durability: Annotated[float, Upto(300, "Durability left")]
    speed_mps: Annotated[float, Signed(25, "Speed along the heading")]
    turning_radps: Annotated[float, Signed(0.8, "Rate of turn, positive to port")]
    sail: Annotated[float, Upto(1, "0 furled, 1 fully lowered")]
    anchored: Annotated[float, Upto(1, "The anchor holds")]
    anchor_ordered: Annotated[float, Upto(1, "The anchor is ordered down")]
    aground: Annotated[float, Upto(1, "Pressing on land or a ship")]
    reload_s: Annotated[float, Upto(6, "Cooldown left")]
    port_arc: Annotated[float, Upto(1, "How far the port guns are raised")]
    starboard_arc: Annotated[float, Upto(1, "How far the starboard guns are raised")]
    range_m: Annotated[float, Upto(300, "Range at the present arc")]
    unhurt_s: Annotated[float, Upto(30, "Time since the last damage, up to 30")]
    wind_ahead_mps: Annotated[float, Signed(10, "Wind towards the bow: positive from astern")]
    wind_port_mps: Annotated[float, Signed(10, "Wind towards the port side")]
    time_left: Annotated[float, Upto(1, "Share of the run's time limit left")]
    runs_left: Annotated[float, Upto(5, "Runs to come after this one")]
    voyaging: Annotated[float, Upto(1, "In the player's seat, outside a duel")]
    duelling: Annotated[float, Upto(1, "In either seat of a duel")]
    navigating: Annotated[float, Upto(1, "Reaching a port wins")]
    has_ports: Annotated[float, Upto(1, "There are ports on the map")]
    patrols: Annotated[float, Upto(1, "Idle enemies patrol")]
    boss: Annotated[float, Upto(1, "One of the boss fleet")]


class Purse:
    gold: Annotated[float, Upto(1000, "Gold in hand")]
    in_port: Annotated[float, Upto(1, "Inside a port's zone")]
    can_repair: Annotated[float, Upto(1, "Damaged, with the gold for repair")]
    can_upgrade: Annotated[float, Upto(1, "Has the gold for an upgrade not yet owned")]
    choosing: Annotated[float, Upto(1, "This step is the victory choice")]
    owned: Annotated[Array[Annotated[float, Upto(1, "Owns this upgrade")]], WARE_COUNT, WARES]
    offered: Annotated[
        Array[Annotated[float, Upto(1, "This permanent upgrade is among the victory's choices")]],
        len(UPGRADES),
        [upgrade.key for upgrade in UPGRADES],
    ]


class Land:
    here_m: Annotated[float, Upto(110, "Distance to the shore or the map's edge, up to 11 cells")]
    probe_m: Annotated[
        Array[Annotated[float, Upto(110, "The same from a point so many metres off, at so many degrees to port")]],
        len(PROBES),
        [f"{metres}_{degrees % 360}" for metres, degrees in PROBES],
    ]


class Contact(Near):
    heading_ahead: Annotated[float, Signed(1, "Cosine of its heading from ours")]
    heading_port: Annotated[float, Signed(1, "Sine of its heading from ours")]
    speed_mps: Annotated[float, Signed(25, "Its speed")]
    turning_radps: Annotated[float, Signed(0.8, "Its rate of turn")]
    drift_mps: Annotated[float, Signed(35, "Its velocity less ours, towards our bow")]
    upwind: Annotated[float, Signed(1, "1 if it lies straight upwind of us, -1 straight downwind")]
    durability: Annotated[float, Upto(300, "Its durability")]
    reload_s: Annotated[float, Upto(6, "Its cooldown left")]
    arc: Annotated[float, Signed(1, "How far its guns are raised, positive to port")]
    ally: Annotated[float, Upto(1, "On our team")]
    boss: Annotated[float, Upto(1, "0.5 for an escort, 1 for the flagship")]


class Shot:
    balls: Annotated[float, Upto(8, "Balls in the hostile volley that will pass nearest")]
    ahead_m: Annotated[float, Signed(300, "Where they are, towards the bow")]
    port_m: Annotated[float, Signed(300, "Where they are, to port")]
    splash_ahead_m: Annotated[float, Signed(200, "Where they will fall, towards the bow")]
    splash_port_m: Annotated[float, Signed(200, "Where they will fall, to port")]
    fall_s: Annotated[float, Upto(4, "Time until they fall")]


class LostFoe(Far):
    age_s: Annotated[float, Upto(120, "Time since it was last seen there")]
    course_ahead_mps: Annotated[float, Signed(25, "Its velocity then, towards our bow")]
    course_port_mps: Annotated[float, Signed(25, "Its velocity then, to our port side")]


class Explored:
    share: Annotated[float, Upto(1, "Share of the sea explored")]
    roused: Annotated[float, Upto(1, "The boss fleet has been provoked")]
    unexplored: Annotated[
        Array[Annotated[float, Upto(1, "Share of the map that is unexplored sea on this side")]],
        4,
        ["ahead", "port", "astern", "starboard"],
    ]


class Outlook:
    own: Own
    purse: Purse
    land: Land
    ships: Annotated[Array[Contact], MAX_CONTACTS]  # nearest foes in sight, then nearest allies
    shot: Shot
    crates: Annotated[Array[Near], CRATES_SHOWN]
    ports: Annotated[Array[Far], PORTS_SHOWN]  # bearings are those of the sea route
    boss: Far
    lost_foe: LostFoe
    home: Far
    frontier: Far
    chart: Explored
    # The rest is observed only in an expedition.
    kit: expedition.Outfit
    foes: Annotated[Array[expedition.Foe], expedition.FOES_SHOWN]  # the first of `ships`, if they are foes
    shell: expedition.Falling
    keys: expedition.Quest
    sites: expedition.Sites
    weather: expedition.Sky
    storm: expedition.Storm
    contract: expedition.Errands
    leader: Far  # the player's ship, for an ally


class Feature(NamedTuple):
    name: str
    figure: Upto


def _flatten(name: str, annotation: Any) -> Iterator[Feature]:
    if get_origin(annotation) is not Annotated:
        for field, inner in fields_of(annotation).items():
            yield from _flatten(f"{name}.{field}".lstrip("."), inner)
        return
    base, detail, *labels = get_args(annotation)
    if isinstance(detail, Upto):
        yield Feature(name, detail)
        return
    for label in labels[0] if labels else range(detail):
        yield from _flatten(f"{name}.{label}", get_args(base)[0])


ALL_FEATURES = tuple(_flatten("", Outlook))
ALL_FEATURE_COUNT = len(ALL_FEATURES)
FEATURE_INDEX = {feature.name: index for index, feature in enumerate(ALL_FEATURES)}
FEATURE_COUNT = offset_of(Outlook, "kit") // Upto.dtype.itemsize  # of the standard observation
FEATURES = ALL_FEATURES[:FEATURE_COUNT]
CONTACT_FEATURES = len(fields_of(Contact))
