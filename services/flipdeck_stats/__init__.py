"""The stats service: projects the log into Postgres, and answers questions about it."""
