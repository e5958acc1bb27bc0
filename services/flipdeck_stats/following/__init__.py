"""Serves the public feed over gRPC, from the log itself. It needs neither Postgres nor the feed's stream."""
