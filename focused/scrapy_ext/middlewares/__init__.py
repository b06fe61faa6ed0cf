"""Middlewares that join Scrapy's flow to the crawl. Politeness and revisits are in focused/middlewares.py."""
