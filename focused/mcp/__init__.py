"""`focused mcp`: the service layer for agents."""
