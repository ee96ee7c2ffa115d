"""The `navalrogue` command."""
