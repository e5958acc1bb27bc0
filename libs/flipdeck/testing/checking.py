"""Chooses the games to play, looks for a shorter one when any fails, and reports it."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from random import Random
from typing import Any

from flipdeck.engine.spec import Option, Value, whole_number
from flipdeck.errors import BadInput, unknown
from flipdeck.games.registry import game_named
from flipdeck.packaged.failures import GameFailed
from flipdeck.packaged.loading import load_game
from flipdeck.packaged.spec import PackagedSpec
from flipdeck.rules import Rules
from flipdeck.testing.faults import Fault
from flipdeck.testing.trial import RANDOM_BOT, Plan, Strictness, Trial

DEPTH = 200

_GAMES_IN_ALL = 5
_SHORTER_GAMES = 40
_SHORTER_MOVES = 2000
_MOVES_SHOWN = 60
_MOST = 10**9


def check_game(
    game: type[Rules[Any]] | str,
    *,
    seats: int | None = None,
    options: Mapping[str, Value] | None = None,
    bots: Collection[str] | None = None,
    games: int | None = None,
    seed: int = 1,
    depth: int = DEPTH,
    open_hands: bool = False,
    reveals: Collection[type] = (),
) -> None:
    """Plays a `Rules` class, or the installed game of that name, and raises AssertionError if it has a fault.

    It plays `games` random games at each seat count, and each of the game's bots plays at the smallest and
    the largest. `seats`, `options` and `bots` narrow that; "wildcard" is random play. The first `depth` moves
    of a game get every check. The rest must keep their cards, end, and replay.

    `open_hands` allows a zone named "hand" that everybody can see. `reveals` are the classes of events that
    are meant to name a card which stays face down.
    """
    __tracebackhide__ = True
    spec = _load(game)
    strictness = Strictness(whole_number(depth, "`depth`", 0, _MOST), open_hands, tuple(reveals))
    if not all(isinstance(each, type) for each in strictness.reveals):
        raise BadInput("BAD_EVENT", "`reveals` takes the classes of events, as in reveals=[Shown].")
    counts = list(spec.seats) if seats is None else [spec.setup(seats, {}).seats]
    if games is None:
        games = max(2, _GAMES_IN_ALL // len(counts))
    seeds = range(seed, seed + whole_number(games, "`games`", 1, _MOST))
    for plan in _plans(spec, counts, options or {}, _players(spec, bots), seeds):
        trial = Trial(spec, plan, strictness)
        if fault := trial.run():
            trial, fault = _shortest(spec, counts, strictness, trial, fault)
            raise AssertionError(_report(spec, game, strictness, trial, fault))


def _load(game: type[Rules[Any]] | str) -> PackagedSpec:
    try:
        spec = game_named(game) if isinstance(game, str) else load_game(game)
    except GameFailed as error:
        raise AssertionError(f"{error.message}\n\n{error.detail}".strip()) from None
    except BadInput as error:
        if isinstance(game, str):
            raise
        raise AssertionError(error.message) from None
    if not isinstance(spec, PackagedSpec):
        raise BadInput("BAD_GAME", f"{spec.title} is built in, and check_game is for games from packages.")
    return spec


def _players(spec: PackagedSpec, bots: Collection[str] | None) -> list[str]:
    known = [RANDOM_BOT, *(bot.name for bot in spec.bots)]
    if bots is None:
        return known
    if not bots or isinstance(bots, str):
        raise BadInput("BAD_BOT", f"`bots` takes a list of one or more of {', '.join(known)}.")
    for name in bots:
        if name not in known:
            raise unknown("bot", name, known)
    return list(bots)


def _plans(
    spec: PackagedSpec, counts: list[int], fixed: Mapping[str, Value], players: list[str], seeds: range
) -> Iterator[Plan]:
    """Each seat count's first game has the default options. The others go through each option's values."""
    luck, varied = Random(seeds[0]), 0
    for count in counts:
        defaults = spec.setup(count, fixed).rules
        if RANDOM_BOT in players:
            yield Plan(count, defaults, seeds[0], RANDOM_BOT)
            for seed in seeds[1:]:
                chosen = {option.name: _value(option, varied, luck) for option in spec.options}
                yield Plan(count, spec.setup(count, {**chosen, **fixed}).rules, seed, RANDOM_BOT)
                varied += 1
        if count in (counts[0], counts[-1]):
            yield from (Plan(count, defaults, seeds[0], bot) for bot in players if bot != RANDOM_BOT)


def _value(option: Option, index: int, luck: Random) -> Value:
    if option.most:
        extremes = (option.least, option.most)
        return extremes[index] if index < len(extremes) else luck.randint(option.least, int(option.default))
    values: tuple[Value, ...] = option.choices or (False, True)
    others = [value for value in values if value != option.default]
    return others[index] if index < len(others) else luck.choice(values)


def _shortest(
    spec: PackagedSpec, counts: list[int], strictness: Strictness, best: Trial, fault: Fault
) -> tuple[Trial, Fault]:
    """Tries other seeds, from the fewest seats up, and gives each up once it is no shorter."""
    first = best.plan
    for count in (count for count in counts if count <= best.plan.seats):
        moves_left = _SHORTER_MOVES
        for seed in range(first.seed, first.seed + _SHORTER_GAMES):
            most_moves = min(len(best.moves) - (count == best.plan.seats), _SHORTER_MOVES)
            if most_moves < 0 or moves_left <= 0:
                break
            trial = Trial(spec, replace(first, seats=count, seed=seed), strictness)
            if (found := trial.run(most_moves)) and found.check == fault.check:
                best, fault = trial, found
            moves_left -= len(trial.moves)
    return best, fault


def _report(spec: PackagedSpec, game: type | str, strictness: Strictness, trial: Trial, fault: Fault) -> str:
    plan = trial.plan
    moves = [f"  {number}. seat {seat}: {move}" for number, (seat, move) in enumerate(trial.moves, 1)]
    if (left_out := len(moves) - _MOVES_SHOWN) > 0:
        moves[_MOVES_SHOWN // 2 : -_MOVES_SHOWN // 2] = [f"  ... {left_out:,} more ..."]
    arguments = [
        repr(game) if isinstance(game, str) else game.__name__,
        f"seats={plan.seats}, options={plan.options!r}, bots={[plan.bot]!r}, seed={plan.seed}, games=1",
    ]
    if strictness.depth != DEPTH:
        arguments.append(f"depth={strictness.depth}")
    if strictness.open_hands:
        arguments.append("open_hands=True")
    if strictness.reveals:
        arguments.append(f"reveals=[{', '.join(each.__name__ for each in strictness.reveals)}]")
    return "\n".join(
        [
            f"{spec.title} fails its check. {fault.cause}",
            "",
            f"The shortest such game that was found has {plan.seats} seats and the seed {plan.seed}.",
            f"Options: {plan.options or 'none'}",
            f"Moves: {len(trial.moves):,}",
            *moves,
            "",
            *([fault.traceback] if fault.traceback else []),
            "To run just that game again:",
            f"  check_game({', '.join(arguments)})",
        ]
    )
