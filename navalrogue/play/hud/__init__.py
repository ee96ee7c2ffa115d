"""What is drawn over the sea. It reads a world through `reader_of`, and never changes one."""
