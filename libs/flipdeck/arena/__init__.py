"""Plays many games between bots, adds up their events, and ranks the bots. It does no I/O."""
