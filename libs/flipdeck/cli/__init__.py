"""The `flipdeck` command: one module for each subcommand, and a client like any other."""
