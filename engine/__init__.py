"""The game itself: no files, no clock, and no library but msgspec and simpleeval."""
