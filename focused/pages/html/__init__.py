"""HTML as a Page, in one walk of its tree."""
