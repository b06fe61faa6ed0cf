"""What goes next, and when. Memory only: the store holds the whole queue."""
