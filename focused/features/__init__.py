"""What a crawl can do besides following links. Each folder here holds one `Feature`."""

BUILT_IN = ("browser", "deals", "forms", "forums", "logins", "media", "engines")
