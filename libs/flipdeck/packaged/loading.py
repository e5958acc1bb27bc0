"""Reads an author's `Rules` class, and refuses one that has mistakes, with their causes."""

import dataclasses
import inspect
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from flipdeck.engine.chance import ArenaChance
from flipdeck.engine.spec import Option
from flipdeck.errors import BadInput
from flipdeck.packaged.description import (
    OWN_KINDS,
    PLAIN_NAME,
    CardKind,
    DeclaredEvent,
    Description,
    Field,
    mistakes_in,
)
from flipdeck.packaged.failures import AUTHORS_ERRORS, failure
from flipdeck.packaged.spec import PackagedSpec, spec_with_code
from flipdeck.rules import Card, Deck, Rules, Seat
from flipdeck.rules.events import DECLARATION, Declaration

_TYPES: dict[object, str] = {int: "int", bool: "bool", str: "text", Card: "card", Seat: "seat"}
_ATTRIBUTES: dict[str, type] = {
    "name": str,
    "title": str,
    "revision": int,
    "seats": range,
    "deck": Deck,
    "options": Sequence,
    "decisions": Mapping,
    "lowest_wins": bool,
    "bots": Sequence,
}
_HINTS: dict[type, str] = {
    range: ", as in range(2, 7) for two to six",
    Sequence: ", and a tuple of one needs its comma, as in (one,)",
}

# Where the methods and bots of the loaded games are defined. By these, a watchdog knows their calls.
modules_of_games: set[str] = set()


def load_game(rules_class: object) -> PackagedSpec:
    """Raises BadInput for a mistake in what the class declares, and GameFailed for one in its first deal."""
    if not (isinstance(rules_class, type) and issubclass(rules_class, Rules)):
        raise mistakes_in(getattr(rules_class, "__name__", rules_class), ["it must be a subclass of Rules"])
    name = getattr(rules_class, "name", rules_class.__name__)
    if missing := sorted(rules_class.__abstractmethods__):
        raise mistakes_in(name, [f"it lacks the methods {', '.join(missing)}"])
    try:
        code = rules_class()
    except AUTHORS_ERRORS as error:
        raise failure(rules_class.__name__, "__init__", error) from None
    if faults := list(_attribute_faults(code)) or list(_member_faults(code)):
        raise mistakes_in(name, faults)
    classes = _event_classes(rules_class)
    spec = spec_with_code(_description(code, classes), code, classes, _rules_text(rules_class))
    _try_a_deal(spec)
    authors = [base for base in rules_class.__mro__ if base not in Rules.__mro__]
    modules_of_games.update(part.__module__ for part in (*authors, *code.bots))
    return spec


def _attribute_faults(code: Rules[Any]) -> Iterator[str]:
    for attribute, kind in _ATTRIBUTES.items():
        if not isinstance(getattr(code, attribute, None), kind):
            yield f"its `{attribute}` must be of the type {kind.__name__}{_HINTS.get(kind, '')}"


def _member_faults(code: Rules[Any]) -> Iterator[str]:
    for card in code.deck:
        if not isinstance(card, Card) or [*map(type, (card.rank, card.suit, card.label))] != [int, str, str]:
            yield "its deck must hold Cards, with whole numbers for ranks, and text for suits and labels"
            return
    for option in code.options:
        if not isinstance(option, Option) or not _is_well_typed(option):
            yield "each option must be an Option, such as Option('target', 'Play to this.', 100, most=500)"
    if not all(isinstance(text, str) for pair in code.decisions.items() for text in pair):
        yield "its `decisions` must map names to prompts"
    names = [getattr(bot, "__name__", "") if callable(bot) else "" for bot in code.bots]
    if not all(map(PLAIN_NAME.fullmatch, names)) or len(set(names)) < len(names) or "wildcard" in names:
        yield "its bots must be functions with different names in lower case, and none may be `wildcard`"


def _is_well_typed(option: Option) -> bool:
    return (
        isinstance(option.choices, tuple)
        and all(isinstance(text, str) for text in (option.name, option.description, *option.choices))
        and isinstance(option.default, str | int)
        and type(option.least) is type(option.most) is int
    )


def _description(code: Rules[Any], classes: list[type]) -> Description:
    cards = [
        CardKind(str(card), n, card.label, card.rank, card.suit) for card, n in Counter(code.deck).items()
    ]
    try:
        events = [_declared(kind, each) for kind, each in enumerate(classes, OWN_KINDS[0])]
    except TypeError as error:
        raise mistakes_in(code.name, [str(error)]) from None
    return Description(
        name=code.name,
        title=code.title or code.name.replace("-", " ").title(),
        revision=code.revision,
        seats=code.seats,
        options=tuple(code.options),
        cards=tuple(cards),
        decisions=tuple(code.decisions.items()),
        events=tuple(events),
        lowest_wins=code.lowest_wins,
    )


def _event_classes(rules_class: type) -> list[type]:
    """Those that the module of the class, or of a class that it extends, defines or imports."""
    modules = [inspect.getmodule(each) for each in rules_class.__mro__]
    values = [value for module in modules if module for value in vars(module).values()]
    found = {value for value in values if isinstance(value, type) and DECLARATION in vars(value)}
    return sorted(found, key=event_name)


def event_name(event_class: type) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", event_class.__name__).lower()


def _declared(kind: int, event_class: type) -> DeclaredEvent:
    declaration: Declaration = getattr(event_class, DECLARATION)
    try:
        hints = get_type_hints(event_class, include_extras=True)
    except NameError as error:
        raise TypeError(f"a type in {event_class.__name__} is unknown ({error})") from None
    names = [field.name for field in dataclasses.fields(event_class)]
    if not isinstance(declaration.secret, Mapping):
        raise TypeError(f"the `secret` of {event_class.__name__} must be like {{'cards': 'seat'}}")
    if strange := [name for name in declaration.secret if name not in names]:
        raise TypeError(f"{event_class.__name__} keeps {strange[0]!r} secret, and has no such field")
    fields = tuple(_field(event_class, name, hints[name], declaration) for name in names)
    name, quiet = event_name(event_class), bool(declaration.quiet)
    return DeclaredEvent(kind, name, declaration.sentence, quiet=quiet, declared=fields)


def _field(event_class: type, name: str, hint: Any, declaration: Declaration) -> Field:
    what = f"{event_class.__name__}.{name}"
    choices = get_args(hint) if get_origin(hint) in (Union, UnionType) else ()
    if is_optional := len(choices) == 2 and NoneType in choices:
        hint = next(choice for choice in choices if choice is not NoneType)
    if is_list := get_origin(hint) is list:
        (hint,) = get_args(hint)
    if hint not in _TYPES:
        raise TypeError(
            f"{what} must be an int, bool, str, Card or Seat, or a list of one, and may allow None"
        )
    viewers = declaration.secret.get(name, ())
    if not isinstance(viewers, str | tuple | list):
        raise TypeError(f"{what} must be shown to a field's name, to several, or to ()")
    seen_by = (viewers,) if isinstance(viewers, str) else tuple(map(str, viewers))
    return Field(name, _TYPES[hint], is_list, is_optional, name in declaration.secret, seen_by)


def _rules_text(rules_class: type) -> str:
    """The rules.md of the class's package, or else the class's docstring."""
    package = getattr(inspect.getmodule(rules_class), "__package__", "")
    if package and (page := files(package) / "rules.md").is_file():
        try:
            return page.read_text("utf-8-sig")
        except (OSError, UnicodeError):
            raise BadInput("BAD_GAME", f"The rules.md of {package} cannot be read as UTF-8.") from None
    return inspect.cleandoc(rules_class.__doc__ or "")


def _try_a_deal(spec: PackagedSpec) -> None:
    """Most mistakes in the methods show by the first choice, and so need not wait for a table."""
    setup, chance = spec.setup(spec.presets[0], {}), ArenaChance()
    game = setup.new_game(chance)
    game.start()
    setup.view(game, game.turn + 1)
