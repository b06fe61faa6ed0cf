"""The Deals tab and its JSON routes."""
