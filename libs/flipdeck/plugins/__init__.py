"""Bots that Flipdeck does not ship: Python functions from files and packages, run in a process apart."""
