"""Rendering pages that their scripts fill. Playwright is imported only when a page needs it."""
