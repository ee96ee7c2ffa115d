"""What is drawn over the sea. It reads a world through a `named` record, and never changes one."""
