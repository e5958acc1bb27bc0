"""One module for each subcommand. Each reads its options, and calls the SDK like any other client."""
