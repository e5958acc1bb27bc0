"""What Flip 7 and With a Vengeance have in common: rows of cards, busting, and actions that are aimed."""
