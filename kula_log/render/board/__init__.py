"""The board of a replay: the map, the Prestige Track and the pieces, as SVG."""
