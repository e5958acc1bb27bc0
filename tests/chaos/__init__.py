"""Kills and pauses the processes of a stack under load, and then audits it."""
