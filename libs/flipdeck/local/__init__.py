"""The embedded stack: a private NATS, a private Postgres and the services, as processes on loopback."""
