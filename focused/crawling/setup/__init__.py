"""From what the user asked for to the topics and the run in the store."""
