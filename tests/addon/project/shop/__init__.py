"""Somebody else's Scrapy project, which knows nothing of focused."""
