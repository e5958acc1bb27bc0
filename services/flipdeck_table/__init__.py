"""The table service: live games. docs/how-it-works.md follows a move through it."""
