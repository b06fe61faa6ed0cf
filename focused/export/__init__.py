"""Getting pages out of a store."""
