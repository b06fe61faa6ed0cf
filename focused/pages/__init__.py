"""Bytes to pages. Everything here is a pure function of its arguments."""
