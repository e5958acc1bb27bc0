"""What draws the commands' output, for a terminal, as JSON or as CSV."""
