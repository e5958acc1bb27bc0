"""Plays arena batches: in the bot service, and in a command that has bots of its own."""
