"""The spiders. One for a site of your own extends FocusedSpider, or SiteSpider for a shop."""

from focused.spiders.base import FocusedSpider
from focused.spiders.site import SiteSpider, css, regex, xpath

__all__ = ["FocusedSpider", "SiteSpider", "css", "regex", "xpath"]
