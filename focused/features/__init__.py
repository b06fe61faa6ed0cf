"""What a crawl can do besides following links. Each folder here is one `Feature`."""
