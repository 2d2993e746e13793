"""The answer to a question in words, as a chart, and laid out for a terminal."""
