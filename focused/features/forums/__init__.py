"""Forums: telling their pages from others, reading their posts, and knowing their addresses."""

from focused.records.feature import Feature

FEATURE = Feature(__name__, reasons="reasons", page_hook="page_hook:ForumPages", crawl_hook="crawl_hook:ThreadLinks")
