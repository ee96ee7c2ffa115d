"""Many worlds side by side: their arrays, the loop that plays them, and the threads that share the work."""
