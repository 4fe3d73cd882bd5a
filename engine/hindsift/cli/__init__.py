"""The `hindsift` command."""
