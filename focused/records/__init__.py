"""The data that the packages pass to one another."""
