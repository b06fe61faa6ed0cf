"""The spiders. One for a site of your own extends FocusedSpider, or SiteSpider for a shop."""

from focused.features.deals.spiders.site import SiteSpider, css, regex, xpath
from focused.spiders.base import FocusedSpider

__all__ = ["FocusedSpider", "SiteSpider", "css", "regex", "xpath"]
