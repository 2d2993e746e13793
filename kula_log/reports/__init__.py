"""What is said about a game or a season, for the commands and the dashboard alike."""
