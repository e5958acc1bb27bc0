"""The bot service: plays arena runs."""
