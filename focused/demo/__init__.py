"""A small bilingual web on 127.0.0.1, and the demo that crawls it."""
