"""The bots. Like the rules, they are pure."""
