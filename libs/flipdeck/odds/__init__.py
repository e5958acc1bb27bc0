"""The arithmetic of hit or stay. Pure, like the rules."""
