"""The built-in bots. Like the rules they do no I/O, and the same seed gives the same moves."""
