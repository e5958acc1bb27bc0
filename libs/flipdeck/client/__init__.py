"""How Python programs reach Flipdeck."""
