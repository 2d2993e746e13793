"""A review in words, as blocks and JSON, and on the board."""
