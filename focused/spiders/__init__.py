"""The spiders. One for a site of your own extends FocusedSpider."""

from focused.spiders.base import FocusedSpider

__all__ = ["FocusedSpider"]
