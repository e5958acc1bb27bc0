"""Playing many games at once, and adding up their events. Pure, like the rules."""
