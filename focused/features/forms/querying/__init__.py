"""Filling in search forms."""
