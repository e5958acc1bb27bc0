"""Flinch."""
