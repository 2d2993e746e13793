"""Narration, charts and the board. Reports and pages are built from these."""
