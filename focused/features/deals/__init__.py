"""From the offers in a store to ranked deals."""
