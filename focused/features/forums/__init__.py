"""Forums: telling their pages from others, reading their posts, and knowing their addresses."""
