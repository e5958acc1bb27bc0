"""Load tests. A test's tables are cut into shares, which the bot service's replicas take from a queue."""
