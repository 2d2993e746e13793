"""A last turn in which Ana's gift hands Ben the win."""

# Both end in the bracket of 4. The large shell gives Ben 5 VP, and he wins 212 to 200.
# Without it, Ana wins 200 to 192.
BLUNDER = """players Ana, Ben
rules advanced, eliminate_lowest_prestige false, deliveries_per_turn 1
resume turn 8
Ana has 30 prestige 50 vp
Ben has 37 prestige 48 vp
Ben has route Samoa > Tonga
Ana has route Fiji > Tonga
Ben delivers Samoa > Tonga
note Ben sulked </script>
Ana delivers Fiji > Tonga
Ana gives Ben bought large shell
rot
"""
GIFT = 4

# Ana's gift takes her to the track's end, and gives Ben the VP that he needs to win.
ENDS_TOO_SOON = """players Ana, Ben
rules advanced, eliminate_lowest_prestige false, returns false, deliveries_per_turn 1
resume turn 8
Ana has 35 prestige 50 vp
Ben has 30 prestige 50 vp
Ben has route Samoa > Tonga
Ana has route Fiji > Tonga
Ben delivers Samoa > Tonga
Ana delivers Fiji > Tonga
Ana gives Ben bought small shell
rot
"""
