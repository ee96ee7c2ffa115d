"""The expedition's systems, one to a module. `clock` calls them in order; the other rules consult them."""
