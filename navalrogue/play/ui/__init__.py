"""Type, colour, icons and menus."""
