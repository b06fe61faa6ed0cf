"""Crawling with the user's own accounts."""
