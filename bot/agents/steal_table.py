"""By board size and column, the percentage of points that the first disc earns.

From `python -m bot.tuning.steal --games 10 --nodes 10000`.
"""

FIRST_DISC_PERCENT = {(9, 7): (70, 40, 60, 80, 60, 80, 60, 40, 70)}
