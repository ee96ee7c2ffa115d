"""What kernels are written with: two decorators, records, sets of ships, vectors and random streams."""
