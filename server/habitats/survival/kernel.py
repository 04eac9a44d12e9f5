"""The rules of the grid worlds, for a batch of them. A single episode is a batch of one.

A world's cells are one row of flags, with a margin of wall as deep as a player sees, so that no step or look needs
a bounds check. Every draw is a hash of (seed, tick, purpose), so a world is the same in any batch.
"""

import numpy as np

from ...native.arrays import Array, Record, Records
from ...native.jit import inline, kernel, phase
from ...sim.core.rng import Key, bits

SIGHT = 2
VIEW = 2 * SIGHT + 1
PLANE = VIEW * VIEW
MOVES = 5  # wait, north, east, south, west. In a council, MOVES + k is a vote for player k
NOBODY = -1

FOOD, STORM, BODY, WALL, CLAIMED, CONTESTED = 1, 2, 4, 8, 16, 32  # a cell's flags
MOVING, COUNCIL, DONE = 0, 1, 2  # a world's phase
ALIVE, STARVED, STRUCK, WORN_OUT, VOTED_OUT = 0, 1, 2, 3, 4  # a player's fate
_PLACES, _SEEDLINGS, _STORMS, _TIES = 0, 1, 2, 3  # what a draw is for
_GUESSES = 16

# A rule that a version lacks is 0: health, lifespan, storms, council_every.
RULES = np.dtype(
    [
        (name, "i8")
        for names in (
            "players width height horizon energy food food_per_step",
            "health lifespan storms storm_cycle storm_damage council_every channels",
        )
        for name in names.split()
    ]
)
WORLD = np.dtype([(name, "i8") for name in ("seed", "tick", "phase", "winner", "storming")])
PLAYER = np.dtype([(name, "i4") for name in ("cell", "aim", "energy", "health", "fate", "reward")])


@kernel
def begin(rules: Record, worlds: Records, players: Records, cells: Array) -> None:
    for number in range(len(worlds)):
        _lay_out(rules, worlds[number], players[number], cells[number])


@kernel
def advance(rules: Record, worlds: Records, players: Records, cells: Array, actions: Array) -> None:
    """Each world moves or votes, as its phase asks; one that has ended begins anew. The actions are legal."""
    for number in range(len(worlds)):
        world = worlds[number]
        if world.phase == DONE:
            world.seed = (world.seed + len(worlds)) % 2**53
            _lay_out(rules, world, players[number], cells[number])
            continue
        voting = world.phase == COUNCIL
        if voting:
            _remove(players[number, elect(world.seed, world.tick, actions[number], MOVES)], cells[number], VOTED_OUT)
        else:
            world.tick += 1
            world.storming = rules.storms > 0 and world.tick % rules.storm_cycle >= rules.storm_cycle // 2
            _move(rules, players[number], cells[number], actions[number])
            _live(rules, world, players[number], cells[number])
            _scatter(rules, _key(world.seed, world.tick, _SEEDLINGS), cells[number], rules.food_per_step, FOOD)
        _judge(rules, world, players[number], voting)


@kernel
def elect(seed: int, tick: int, ballots: Array, first: int) -> int:
    """The player with most votes, where `first + k` is a vote for k. The seed settles a tie."""
    key, chosen, most, luckiest = _key(seed, tick, _TIES), NOBODY, 0, np.uint64(0)
    for player in range(len(ballots)):
        votes = 0
        for ballot in ballots:
            votes += ballot == first + player
        luck = bits(key, player)
        if votes > most or (votes == most and luck > luckiest):
            chosen, most, luckiest = player, votes, luck
    return chosen


@kernel
def observe(rules: Record, worlds: Records, players: Records, cells: Array, views: Array) -> None:
    """Fills `views`: by world, player, and then channel, row and column run together."""
    for number in range(len(worlds)):
        for seat in range(rules.players):
            player, view = players[number, seat], views[number, seat]
            if player.fate == ALIVE:
                _look(rules, worlds[number], player, cells[number], view)
            else:
                for place in range(len(view)):
                    view[place] = 0


@kernel
def report(
    rules: Record, worlds: Records, players: Records, cells: Array, actions: Array, view: Array, out: Array
) -> None:
    """Advances a single world, unless `actions` is empty, and sums it up: each call from Python costs more than a step.

    `out` gets the tick, phase and winner; every player's fate; every player's reward; and a number for each plane of
    each view. That is its cells as bits or, where they all hold one level, that level negated. `view` is scratch.
    """
    if len(actions):
        advance(rules, worlds, players, cells, actions)
    world, count = worlds[0], rules.players
    out[0], out[1], out[2] = world.tick, world.phase, world.winner
    for seat in range(count):
        player = players[0, seat]
        out[3 + seat], out[3 + count + seat] = player.fate, player.reward
        _look(rules, world, player, cells[0], view)
        for channel in range(rules.channels):
            cell_bits = 0
            for place in range(PLANE):
                cell_bits |= (view[channel * PLANE + place] != 0) << place
            level = channel in (4, 6, 7)
            out[3 + 2 * count + seat * rules.channels + channel] = -view[channel * PLANE] if level else cell_bits


@inline
def _look(rules: Record, world: Record, player: Record, cells: Array, view: Array) -> None:
    stride = rules.width + 2 * SIGHT
    for row in range(VIEW):
        for column in range(VIEW):
            cell, place = cells[player.cell + (row - SIGHT) * stride + column - SIGHT], row * VIEW + column
            centre = place == PLANE // 2
            view[place] = cell & FOOD != 0
            view[PLANE + place] = centre
            view[2 * PLANE + place] = (cell & BODY != 0) & (not centre)
            view[3 * PLANE + place] = cell & WALL == 0
            if rules.health:
                view[5 * PLANE + place] = (cell & STORM != 0) & (world.storming != 0)
    _fill(view, 4, player.energy / rules.energy)
    if rules.health:
        _fill(view, 6, world.tick / rules.lifespan)
        _fill(view, 7, player.health / rules.health)


@inline
def _fill(view: Array, channel: int, value: float) -> None:
    for place in range(channel * PLANE, (channel + 1) * PLANE):
        view[place] = value


@phase
def _lay_out(rules: Record, world: Record, players: Records, cells: Array) -> None:
    world.tick, world.phase, world.winner, world.storming = 0, MOVING, NOBODY, 0
    for cell in range(len(cells)):
        cells[cell] = WALL
    for number in range(rules.width * rules.height):
        cells[_cell(rules, number)] = 0
    for seat in range(len(players)):
        player = players[seat]
        player.cell = _free_cell(rules, bits(_key(world.seed, 0, _PLACES), seat), cells, BODY)
        player.energy, player.health, player.fate, player.reward = rules.energy, rules.health, ALIVE, 0
        cells[player.cell] |= BODY
    _scatter(rules, _key(world.seed, 0, _SEEDLINGS), cells, rules.food, FOOD)
    _scatter(rules, _key(world.seed, 0, _STORMS), cells, rules.storms, STORM)


@inline
def _move(rules: Record, players: Records, cells: Array, actions: Array) -> None:
    """All at once. A move fails if its cell was taken at the start, or if another player wants it too."""
    stride = rules.width + 2 * SIGHT
    for seat in range(len(players)):
        player = players[seat]
        player.aim = NOBODY
        if player.fate == ALIVE:
            aim = player.cell + (0, -stride, 1, stride, -1)[actions[seat]]
            if not cells[aim] & (BODY | WALL):
                player.aim = aim
                cells[aim] |= CONTESTED if cells[aim] & CLAIMED else CLAIMED
    for player in players:
        if player.aim != NOBODY and not cells[player.aim] & CONTESTED:
            cells[player.cell] &= ~BODY
            cells[player.aim] |= BODY
            player.cell = player.aim
    for player in players:
        if player.aim != NOBODY:
            cells[player.aim] &= ~(CLAIMED | CONTESTED)


@inline
def _live(rules: Record, world: Record, players: Records, cells: Array) -> None:
    """Tire, eat, weather the storm, and perhaps die."""
    for player in players:
        if player.fate != ALIVE:
            continue
        player.energy -= 1
        if cells[player.cell] & FOOD:
            cells[player.cell] &= ~FOOD
            player.energy = rules.energy
        if world.storming and cells[player.cell] & STORM:
            player.health = max(player.health - rules.storm_damage, 0)
        if player.energy == 0:
            _remove(player, cells, STARVED)
        elif rules.health and player.health == 0:
            _remove(player, cells, STRUCK)
        elif world.tick == rules.lifespan:
            _remove(player, cells, WORN_OUT)


@inline
def _remove(player: Record, cells: Array, fate: int) -> None:
    player.fate = fate
    cells[player.cell] &= ~BODY


@inline
def _judge(rules: Record, world: Record, players: Records, voted: bool) -> None:
    """Pay the rewards, and say what comes next."""
    living, last = 0, NOBODY
    for seat in range(len(players)):
        alive = players[seat].fate == ALIVE
        players[seat].reward = alive and not rules.council_every
        if alive:
            living, last = living + 1, seat
    if rules.council_every and living == 1:
        world.winner, players[last].reward = last, 1
    if living == 0 or world.winner != NOBODY or world.tick == rules.horizon:
        world.phase = DONE
    elif rules.council_every and world.tick % rules.council_every == 0 and not voted:
        world.phase = COUNCIL
    else:
        world.phase = MOVING


@phase
def _scatter(rules: Record, key: Key, cells: Array, count: int, flag: int) -> None:
    """Food goes where there is neither food nor a player, while there is such a cell; storms go anywhere."""
    for number in range(count):
        cell = _free_cell(rules, bits(key, number), cells, FOOD | BODY if flag == FOOD else flag)
        if cell == NOBODY:
            return
        cells[cell] |= flag


@phase
def _free_cell(rules: Record, key: Key, cells: Array, taken: int) -> int:
    """Any cell with none of these flags, each as likely. Guessing finds one unless the grid is nearly full."""
    for guess in range(_GUESSES):
        cell = _cell(rules, _below(bits(key, guess), rules.width * rules.height))
        if not cells[cell] & taken:
            return cell
    free = 0
    for flags in cells:
        free += not flags & (taken | WALL)
    skip = _below(bits(key, _GUESSES), free)
    for cell in range(len(cells)):
        skip -= not cells[cell] & (taken | WALL)
        if skip < 0:
            return cell
    return NOBODY


@inline
def _cell(rules: Record, number: int) -> int:
    """Where the grid's cell of this number, counted row by row, lies among the walls."""
    return int((number // rules.width + SIGHT) * (rules.width + 2 * SIGHT) + number % rules.width + SIGHT)


@inline
def _below(word: Key, limit: int) -> int:
    return int((np.int64(word >> np.uint64(32)) * limit) >> 32)


@inline
def _key(seed: int, tick: int, purpose: int) -> Key:
    return bits(bits(bits(np.uint64(seed), 0), tick), purpose)
