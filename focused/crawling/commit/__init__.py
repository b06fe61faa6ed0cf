"""What the outcome of a fetch changes in the store."""
