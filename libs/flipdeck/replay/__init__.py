"""Games that are played from a script, or read back from their events."""
