"""Telling the user what happened: digests, their receivers, and feeds."""
