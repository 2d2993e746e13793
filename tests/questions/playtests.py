"""Two games small enough to score on paper. The comments are that working, from the rules."""

HEADER = """
players Ana, Ben, Cy
rules advanced, opening_passes 0, prestige_end 6, multiplier_steps 4
"""
RULES = "advanced, opening_passes 0, prestige_end 6, multiplier_steps 4"

FRIDAY = f"""{HEADER}
id friday
title Friday
date 2026-03-13
tag group club
start 20 fish 20 shells
market red at Tonga +2                                       # 1
Ana explores Fiji > Tonga: -2 fish
Ben explores Samoa > Tonga
Cy explores Niue > Tonga
Ben builds kahuna at Tonga: -10 shells                       # 5
Ana delivers red Fiji > Tonga: +2 vp, +4 fish for production
Ana gives Ben bought small fish          # costs 7; Ana 3 prestige; Ben 1 + 2 VP
rot                                      # Ana 3 and 2 leads; Ben 0 and 3, Cy 0 and 0 are out
Cy delivers blue Niue > Tonga > Samoa: +5 vp
Cy gives Ben bought large shell          # 10: costs 17; Cy 3; Ben 5 + 1 held
Ben returns stale small fish             # Ben 1; Cy 1 and 1 VP
adjust Cy -2 vp +4 fish for cash-in
rot                                      # Cy 4 and 4 scores 8; Ana 3 and 2; Ben 1 and 9 is out
Ben delivers red Samoa > Tonga: +1 vp
Ben gives Cy stale large shell           # 15: Ben 2; Cy 5 VP
Cy returns bought small fish             # costs 7; Cy 3; Ben 1 and 1 + 2 VP
rot                                      # Ben 4 and 13 scores 26; Cy 7 and 9 scores 18; Ana is out
"""

# It does not track fish and shells.
SUNDAY = f"""{HEADER}
id sunday
title Sunday
date 2026-04-05
tag group family
Ana explores Fiji > Tonga
Ben explores Samoa > Tonga
Cy explores Niue > Tonga
Ana delivers red Fiji > Tonga > Samoa: +3 vp
Ana gives Ben bought small shell         # 5: costs 7; Ana 2; Ben 2 VP
Ben returns bought large fish            # costs 17; Ben 3; Ana 2 and 3 VP
rot                                      # Ana 4 and 6 scores 12; Ben 3 and 2; Cy 0 and 0 is out
Cy delivers to Tonga: +20 vp for a long haul
Ben delivers red Samoa > Tonga
Ben enhances shell                       # 10: costs 11
Ben gives Cy stale large shell           # Ben 2; Cy 5 VP
rot                                      # Ana scores 12; Ben 5 and 2 scores 4; Cy 0 and 25 is out
end markets ran out
"""

BROKEN = f"{HEADER}\nid broken\nAna gives Ben bought small fish\n"
UNFINISHED = f"{HEADER}\nid unfinished\nAna explores Fiji > Tonga\n"
PARTIAL = "players Ana, Ben, Di\nid partial\nresume turn 5\nAna has 9 prestige 9 vp\nrot\nend\n"
