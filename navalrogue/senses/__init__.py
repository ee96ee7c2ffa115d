"""What a seat knows. Trees and observations read this, and nothing that it hides."""
