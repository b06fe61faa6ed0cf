"""Text to words, in Chinese and English."""
