"""Whether a page is on the topic."""
