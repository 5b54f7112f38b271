"""By board size and column, the percentage of points that the first disc earns.

From `python -m bot.tuning.steal --games 600 --nodes 4000`.
"""

FIRST_DISC_PERCENT = {(9, 7): (46, 50, 56, 60, 65, 60, 56, 50, 46)}
