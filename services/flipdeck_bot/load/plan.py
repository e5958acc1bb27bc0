"""Checks a load test's plan, and works out how many shares it has and when it starts and ends."""

from dataclasses import dataclass

from flipdeck.errors import BadInput
from flipdeck.tables.settings import settings_from
from flipdeck.v1.load_log_pb2 import LoadRecord
from flipdeck.v1.load_service_pb2 import LoadPlan

_LIMITS = {
    "tables": (1, 1_000_000),
    "seconds": (0.1, 86_400),
    "ramp_seconds": (0, 86_400),
    "rate": (0, 10_000_000),
    "spectators": (0, 10_000),
}
_TABLES_IN_A_SHARE = 250
_FEWEST_SHARES = 8
_TABLES_OPENED_A_SECOND = 500


def checked(asked: LoadPlan) -> LoadPlan:
    plan = LoadPlan()
    plan.CopyFrom(asked)
    if not plan.HasField("ramp_seconds"):
        plan.ramp_seconds = 2 + plan.tables / _TABLES_OPENED_A_SECOND
    for name, (least, most) in _LIMITS.items():
        if not least <= getattr(plan, name) <= most:
            raise BadInput(
                "BAD_SETTING", f"{name} must be from {least} to {most:,}, not {getattr(plan, name):g}."
            )
    plan.settings.private, plan.settings.bot_pace_seconds = False, 0
    plan.settings.CopyFrom(settings_from(plan.settings))
    if plan.rate and plan.tables / plan.rate > plan.settings.turn_seconds / 2:
        raise BadInput(
            "BAD_SETTING",
            f"At that rate a table would move every {plan.tables / plan.rate:,.0f} s, too near the "
            f"turn timer of {plan.settings.turn_seconds:g} s. Raise the rate or the timer.",
        )
    return plan


def share_count(plan: LoadPlan) -> int:
    return min(plan.tables, max(_FEWEST_SHARES, -(-plan.tables // _TABLES_IN_A_SHARE)))


@dataclass(frozen=True)
class Timetable:
    """In seconds since 1970, so that workers on different machines agree."""

    ramp: float
    start: float
    end: float

    @classmethod
    def of(cls, record: LoadRecord) -> "Timetable":
        ramp, plan = record.load.start_time.ToMilliseconds() / 1000, record.load.plan
        start = ramp + plan.ramp_seconds
        return cls(ramp, start, min(start + plan.seconds, record.stop_ms / 1000 or float("inf")))
