"""Flipdeck: an event-sourced backend for card games."""
