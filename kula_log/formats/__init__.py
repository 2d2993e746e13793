"""Text and sheets to games and back, with line numbers."""
