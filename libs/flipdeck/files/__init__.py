"""A documented import path. The code is in flipdeck.replay."""
