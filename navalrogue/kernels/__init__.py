"""What kernels are written with: decorators, records, sets of ships, vectors and random streams."""
