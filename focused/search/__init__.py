"""Full-text search over a store."""
