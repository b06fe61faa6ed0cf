"""What the user is looking for, and whether a page is it."""
