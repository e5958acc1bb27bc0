"""Users' own bots: Python functions from files and packages, each run in a child process."""
