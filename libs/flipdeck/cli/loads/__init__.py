"""The work of `flipdeck load`: running a test, judging it, and raising the load until it breaks."""
