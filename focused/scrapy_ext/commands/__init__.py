"""Scrapy commands that replace the stock ones."""
