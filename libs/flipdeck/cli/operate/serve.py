"""`flipdeck serve`: one service, found by its entry point, with a flag for each field of Settings."""

import gc
from dataclasses import Field, fields
from inspect import Parameter, Signature
from typing import Annotated, Any

import typer

from flipdeck.errors import unknown
from flipdeck.runtime.settings import Settings, variable

_OBJECTS_BETWEEN_COLLECTIONS = 10_000


def command(service: str, **flags: str | None) -> None:
    """Run one service until it is told to stop. A flag beats its FLIPDECK_* variable."""
    from importlib.metadata import entry_points

    import uvloop

    from flipdeck.runtime.game_guards import guarded_against_games

    services = entry_points(group="flipdeck.services")
    if service not in services.names:
        raise unknown("service", service, sorted(services.names))
    settings = Settings.load(flags)
    serve = services[service].load()
    # Nearly all that a service makes is freed by reference counts, so frequent collections only add pauses.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS, 10, 100)
    with guarded_against_games():
        uvloop.run(serve(settings))


def _flag(setting: Field[Any]) -> Parameter:
    default = f"; default: {setting.default}" if setting.default != "" else ""
    option = typer.Option(
        metavar="VALUE", help=f"{setting.metadata['help']} [{variable(setting.name)}{default}]"
    )
    return Parameter(
        setting.name, Parameter.KEYWORD_ONLY, default=None, annotation=Annotated[str | None, option]
    )


_SERVICE = Annotated[str, typer.Argument(help="table, bot, stats or web.")]
_PARAMETERS = [
    Parameter("service", Parameter.KEYWORD_ONLY, annotation=_SERVICE),
    *map(_flag, fields(Settings)),
]
command.__signature__ = Signature(_PARAMETERS)  # type: ignore[attr-defined]
command.__annotations__ = {parameter.name: parameter.annotation for parameter in _PARAMETERS}
