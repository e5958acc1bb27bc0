"""How a user's `decide` function is called, by the SDK and by the arena alike."""

import inspect
import random
from collections.abc import Callable
from typing import Any

from flipdeck.games.view import View

Decide = Callable[[View, random.Random], str] | Callable[[View], str]


def with_generator(decide: Decide, rng: random.Random | None = None) -> Callable[[View], str]:
    """A bot as a function of the view alone, whether or not it takes a generator."""
    function: Any = decide
    generator = rng or random.Random()
    try:
        inspect.signature(decide).bind(None, None)
    except TypeError:
        return lambda view: function(view)
    return lambda view: function(view, generator)
