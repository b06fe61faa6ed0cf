"""`focused serve`: pages for people, and the same as a JSON API."""
