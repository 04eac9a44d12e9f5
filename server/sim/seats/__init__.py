"""Creatures that agents drive in place of their brains."""
