"""A documented import path. The code is in flipdeck.replay.game_logs."""

from flipdeck.replay.game_logs import read_logs

__all__ = ["read_logs"]
