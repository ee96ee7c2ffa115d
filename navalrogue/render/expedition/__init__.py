"""What an expedition adds to the picture. Its entries are in `expedition_passes`, and compile on first use."""
