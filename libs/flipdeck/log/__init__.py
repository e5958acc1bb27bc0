"""The log: the only code that knows NATS, its streams and their subjects."""
