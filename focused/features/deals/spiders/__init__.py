"""The spiders for shops."""
