"""HTML as a Document, in one walk of its tree."""
