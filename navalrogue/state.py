"""Everything that a tick reads or changes. A `World` and its `Chart` are a whole game.

Points and directions are complex numbers: see `navalrogue.kernels.vectors` for the axes.
"""

from enum import IntEnum
from typing import Annotated, NamedTuple

from navalrogue.expedition_state import Expedition, Systems
from navalrogue.kernels.bits import Bits
from navalrogue.kernels.random import Stream
from navalrogue.kernels.records import LINE_BYTES, PAGE_BYTES, Array, Byte, Complex64, Float32, Int16, Int32
from navalrogue.settings import MAX_PORTS, MAX_SHIPS, Terrain, voyage
from navalrogue.source_state import Source
from navalrogue.upgrades import WARE_COUNT, Stat

TICKS_PER_S = 20
TICK_S = 1 / TICKS_PER_S
DECISION_TICKS = 4  # lookouts report, and trees decide, once in this many ticks
DECISION_S = DECISION_TICKS * TICK_S

TOP_SPEED_MPS = 100.0  # above any that the limits of the settings allow
TOP_TURN_RADPS = 2.0

MAX_BALLS = 256
MAX_EVENTS = 128
MAX_CONTACTS = 4
PORTS_SHOWN = 2
BOARD_KEYS = 40
SECTORS = 16  # exploration divides each side of the map into this many
PATH_POINTS = 12
MAX_SHOALS = 64  # more cells than can lie round the circle of a hull that fits a lane
SCRATCH_ROWS = 4

LAST_LEVEL = 2**31 - 1

PLAYER = 0  # the index of the player's ship, and its team
ENEMY_TEAM = 1
NOBODY = -1


class Mission(IntEnum):
    """How a run is laid out, and what wins it."""

    NAVIGATE = 0
    DUEL = 1
    SKIRMISH = 2
    BOSS_FLEET = 3
    VOYAGE = 4


BOSS_MISSIONS = (Mission.BOSS_FLEET, Mission.VOYAGE)


class Outcome(IntEnum):
    NONE = 0
    VICTORY = 1
    SUNK = 2
    DRAW = 3
    TIMEOUT = 4


class Role(IntEnum):
    """A ship's part in the game: its index in `Rules.classes`."""

    PLAYER = 0
    ENEMY = 1
    ESCORT = 2
    FLAGSHIP = 3


class Side(IntEnum):
    """An order for the rudder or the guns."""

    NONE = 0
    PORT = 1
    STARBOARD = 2


class Sails(IntEnum):
    HOLD = 0
    LOWER = 1
    FURL = 2


class Trade(IntEnum):
    NONE = 0
    REPAIR = 1
    FIRST_WARE = 2  # followed by the rest of `WARES`


class EventKind(IntEnum):
    """What happened. The comments give the meaning of `Event.amount`."""

    VOLLEY = 1  # the Side fired from
    HIT = 2  # damage taken by `ship`
    SPLASH = 3
    LAND_HIT = 4
    SINKING = 5
    LOOT = 6  # gold
    REPAIR = 7  # gold
    UPGRADE = 8  # index in WARES
    PORT_SIGHTED = 9  # index of the port
    BOSS_SIGHTED = 10
    BOSS_ROUSED = 11
    RUMOUR = 12
    ABILITY = 13  # its row
    SHELL_BURST = 14  # the radius of the blast
    EFFECT = 15  # the row of a lasting effect that `ship` has come under
    PARRY = 16  # damage that `ship` absorbed; 0 for a ball that it evaded
    KEY_TAKEN = 17  # the beacon
    LAGOON_OPEN = 18
    GUARD_RETURNED = 19
    REINFORCEMENT = 20
    AMBUSH = 21
    POWER_UP = 22  # the effect's row
    MINE = 23  # damage
    WHIRLPOOL = 24  # 0 where the ship went down, 1 where it came up
    WRECK = 25  # gold
    GUIDE = 26  # the SiteKind that a pilot marked at this place, or NOBODY for a port
    BUSINESS = 27  # the Business done
    CONTRACT_ENDED = 28  # gold; 0 if it lapsed
    WIND_SHIFT = 29
    STORM_CLOSING = 30
    NERVE = 31  # the Nerve that `ship` has changed to


class Ware:
    stat: Stat
    gold: int
    gain: float


class Rules:
    """The settings, which no tick changes."""

    expedition: Systems  # first, so that the figures that every step reads lie next to the world's own
    source: Source
    start_wares: Bits
    wares: Annotated[Array[Ware], WARE_COUNT]
    loot: voyage.Loot
    wind: voyage.Wind
    sailing: voyage.Sailing
    terrain: Terrain
    guns: voyage.Guns
    run: voyage.Run
    ports: voyage.Ports
    enemies: voyage.Enemies
    boss: voyage.Boss
    mission: Mission
    extended: bool  # they need the `expedition_kernel`s: for a system, or for terrain other than Perlin's
    enemy_count: int
    ally_count: int  # ships on the player's side besides its own; they come last
    ship_count: int
    classes: Annotated[Array[voyage.ShipClass], len(Role)]


class Orders:
    """What a seat tells its ship, whether a tree, a policy or a person sits in it."""

    rudder: Byte  # a Side
    sails: Byte  # a Sails
    anchor: Byte  # 1 to have it down
    guns: Byte  # the Side to hold; letting go fires
    trade: Byte  # a Trade, carried out once
    shot: Byte  # one more than the row of a shot to load; this and the rest are carried out once too
    ability: Byte  # one more than the row of an ability to use
    business: Byte  # a Business


class Tally:
    """What a ship has done this run. Rewards and achievements are priced from these."""

    damage_dealt: float
    damage_taken: float
    sinkings: float
    gold_collected: float
    upgrades_bought: float
    aground_s: float
    stuck_s: float  # aground, and making under a fifth of its base speed
    sailed_m: float
    engaged_s: float  # with a foe in sight
    upwind_s: float  # of those, to windward of the nearest
    range_ms: float  # the distance to it, summed over that time
    volleys: float
    balls_hit: float
    long_hits: float  # by balls that flew for LONG_FLIGHT_S
    best_volley: float  # most hits from one volley
    escorts_sunk: float
    flagships_sunk: float
    crates: float
    repairs: float
    permanents_bought: float
    ports_sighted: float
    bosses_sighted: float
    explored: float  # the greatest share of the sea
    port_s: float


class Route:
    """The next stretch of the sea route to a goal, worked out when the ship or the goal enters a new lane."""

    start_lane: Int32  # one more than the lane's index, so that zero is no lane
    goal_lane: Int32
    decision: Int32  # one more than the number of the last in which that was checked
    waypoint_m: complex
    beyond_m: float  # from the waypoint to the goal; zero if the goal is in plain view


class Lookout:
    """What a seat has sighted, and what it remembers."""

    ships: Bits  # in its own sight now
    contact_count: int
    contacts: Annotated[Array[Byte], MAX_CONTACTS]  # nearest foes in sight, then nearest allies
    foe_count: int  # of those contacts
    foe_seen: bool
    boss_seen: bool
    rumoured: bool  # `boss_m` is only what was heard in port
    nearest_ports: Annotated[Array[Byte], PORTS_SHOWN]  # by sea, among those sighted
    crates: Bits  # in sight now
    ports: Bits  # ever sighted
    foe_m: complex  # the nearest foe as last seen
    foe_velocity_mps: complex
    foe_tick: int
    boss_m: complex  # where to look for the boss fleet
    charted_m: complex  # where the explored sectors were last brought up to date
    sector: int  # one more than the index of the sector that lies in
    explored_share: float
    frontier_m: complex  # the centre of the nearest unexplored sector
    unexplored: Annotated[Array[float], 4]  # share of the sea still unexplored to the east, north, west, south
    port_routes: Annotated[Array[Route], PORTS_SHOWN]
    boss_route: Route
    explored: Annotated[Array[Int32], SECTORS]  # a row of sectors in each, as bits


class Mind:
    """A tree's memory for one ship."""

    root: int  # of its tree in the batch's node table; NOBODY for none
    in_command: bool  # false while orders come from outside and the tree only advises
    is_new: bool  # the ship has been relaunched, and its tree's marks are still the old one's
    dozing: bool  # the tree has asked not to be ticked until there is a foe
    orders: Orders  # what the tree has decided
    target: int  # a ship's index, or NOBODY for the nearest foe
    waiting_at: int  # the node of a Python leaf that must answer before the decision goes on, or NOBODY
    answer: int  # its Status
    footprint: Bits  # the groups of marks that its last decision went through, to be fetched ahead of the next
    path_goal_m: complex
    path_tick: int  # when to plan again
    path_next: int
    path_length: int
    path_m: Annotated[Array[Complex64], PATH_POINTS]
    board: Annotated[Array[Complex64], BOARD_KEYS]  # numbers and points


class Memo:
    """What a ship has found out about its waters, so as not to look again. It may be blanked at any time."""

    portless_m: Complex64  # there is no port's zone within the next distance of here
    portless_radius_m: Float32
    shoals_radius_m: Float32  # the cells that block ships are listed within this distance
    shoals_m: Complex64  # of here
    shoal_count: Int16
    shoals: Annotated[Array[Int16], 2 * MAX_SHOALS]  # a column and a row for each


class Ship:
    position_m: complex
    heading: complex
    speed_mps: float
    turning_radps: float  # positive to port
    sail: float  # 0 furled to 1 fully lowered
    way: float  # share of its speed that the anchor leaves the ship
    step_m: complex  # the move of the current tick
    sea_room_m: float  # how far it can sail before land need be looked for
    neighbours: Bits  # ships that it could touch before the next decision
    nearby: Bits  # ships within the range of sight, land or no land
    index: Int32
    team: Int32
    role: Byte  # a Role
    orders: Orders
    anchored: bool
    aground: bool
    gun_side: Byte  # the Side being held
    anchor_ticks: Int32  # for which the order has differed from `anchored`
    held_tick: int  # when the guns began to be held
    loaded_tick: int  # when the cooldown ends
    durability: float
    max_durability: float
    base_speed_mps: float
    turn_radps: float
    sail_per_s: float
    range_factor: float
    gold: int
    wares: Bits
    home_m: complex  # where it started
    volley_hits: int
    hit_by: int
    shot_tick: int  # when `hit_by` last hit it
    hit_tick: int  # of the last damage of any kind, and so of the sinking
    memo: Memo
    tally: Tally
    lookout: Lookout
    mind: Mind

    padded_to = LINE_BYTES


class Ball:
    position_m: complex
    velocity_mps: complex
    height_m: float
    climb_mps: float
    targets: Bits  # foes near enough to be hit or roused
    shooter: Byte
    shot: Byte  # its row in the expedition's table
    free_ticks: Byte  # for which nothing can stop it
    clear_ticks: Byte  # one more than those for which only a hull can; 0 if that has yet to be worked out
    flown_s: Float32


class Port:
    position_m: complex  # the centre of a coast cell
    facing: complex  # towards the sea: north, south, east or west
    berth_m: complex  # open water off the port, and the centre of its zone


class Crate:
    position_m: complex
    gold: int


class Event:
    tick: Int32
    kind: Byte  # an EventKind
    ship: Byte
    position_m: Complex64
    height_m: Float32
    amount: Float32


class Scales:
    """Figures that follow from the rules, and that would be slow to work out each time."""

    lane_stride: int
    lanes_per_m: float
    anchor_delay_ticks: int
    way_per_tick: float
    cheapest_gold: int  # of the wares


class Plot:
    """What lookouts would otherwise read from every ship's record. It may be blanked at any time."""

    moored: Bits  # the ships that were asleep when they were last plotted
    spared: Bits  # ships that are no target of any ball in the air
    top_speed_mps: float  # of any of those, in the wind of that time
    east_m: Annotated[Array[float], MAX_SHIPS]
    north_m: Annotated[Array[float], MAX_SHIPS]
    covers_m: Annotated[Array[Complex64], MAX_SHIPS]  # a point well inland that last hid each ship, or zero


class World:
    rules: Rules
    tick: int
    last_tick: int
    outcome: Outcome
    afloat: Bits
    holed: Bits  # out of durability: they sink at the end of that tick
    awake: Bits  # the others lie still at anchor, and cost nothing
    ticks_due: int  # of the step in progress
    must_look: bool  # the lookouts have yet to report on this tick
    undecided: Bits  # ships whose trees have yet to decide on this tick
    restless: Bits  # ships whose pilots may decide on any tick
    teams: Annotated[Array[Bits], 2]
    fleet: Bits  # the boss fleet
    roused: bool
    floating: Bits  # the ships whose crates are afloat
    ball_count: int
    event_count: int  # event n is at `events[n % MAX_EVENTS]` until overwritten
    wind_mps: complex
    cells_per_m: float
    hull_radius_m: float  # of the circle that a hull turns in
    scales: Scales
    rumour_m: complex  # where ports say that the boss fleet lies
    level: int
    run: int  # how many came before this one in its campaign
    offers: Bits  # the wares to choose from after a victory
    play: Stream
    layout: Stream  # draws the level
    plot: Plot
    ports: Annotated[Array[Port], MAX_PORTS]
    sea_sectors: Annotated[Array[Int32], SECTORS]  # those that a ship can reach, a row in each
    ships: Annotated[Array[Ship], MAX_SHIPS]  # in the order that `world.seating` gives
    balls: Annotated[Array[Ball], MAX_BALLS]
    crates: Annotated[Array[Crate], MAX_SHIPS]
    events: Annotated[Array[Event], MAX_EVENTS]
    expedition: Expedition

    padded_to = PAGE_BYTES  # so that all that most steps read, from `rules.wares` to the player, is on one page


class Cell:
    cubes: Byte  # the column's height


class Field:
    """What one of a chart's `routes` holds."""

    goal: Int32  # a lane
    extent: Int32  # the distance up to which it is filled; 0 if it is blank


class Chart(NamedTuple):
    """A world's grids. A map that is smaller than the arrays uses their first rows and columns."""

    cells: Array[Cell]  # [row from the south, column from the west]
    shore: Array[int]  # each cell's distance to land, or its height: see `world.tiles`
    lanes: Array[int]  # CLOSED, OPEN or BARRED for each block of `channel_cells` squared: see `world.lanes`
    routes: Array[int]  # [field, lane]: sailing distances to the goals that were last asked about
    fields: Array[Field]
    probed: Array[int]  # the places in `shore` that were last sounded, to be fetched ahead of the next step
    scratch: Array[int]  # [SCRATCH_ROWS, lane]: for searches; shared by the worlds of one thread
