"""The table in a terminal, as `flipdeck play` shows it."""
