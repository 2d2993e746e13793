"""Words, charts, the map and reports, for the commands and the dashboard alike."""
