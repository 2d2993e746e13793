"""The post-mortem of one game."""
