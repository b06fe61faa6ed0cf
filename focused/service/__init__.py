"""What a user can ask of a store, or tell a crawl."""
