"""Makes a level from its number, and answers questions about its chart."""
