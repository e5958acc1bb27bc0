"""The `flipdeck` command. It is a client like any other: it reaches the services only through the SDK."""
