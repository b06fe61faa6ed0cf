"""Requests that come from no link."""
