"""The notation that people type: `.kula` files."""
