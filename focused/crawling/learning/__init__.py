"""When models are fitted again, and what is derived anew then."""
