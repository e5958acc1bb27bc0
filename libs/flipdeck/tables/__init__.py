"""A live table as its commits make it. `table` and `stats` both read the log through this."""
