"""The rules, one system to a module. `tick` calls them in order. They read orders and never choose them."""
