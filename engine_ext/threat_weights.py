"""The weights of the threat evaluation, for the first player.

A player's own rows are those that fall to them when the board fills up: on 7x6, the odd rows
for the first player and the even rows for the second. A run is an open line with two discs.
"""

WEIGHTS = {
    "first_threats_on_own_rows": 60,
    "first_threats_on_other_rows": 40,
    "first_has_stacked_threats": 200,
    "first_level_runs_on_own_rows": 30,
    "first_level_runs": 15,
    "first_slanted_runs": 20,
    "second_threats_on_own_rows": -60,
    "second_threats_on_other_rows": -50,
    "second_has_stacked_threats": -200,
    "second_level_runs_on_own_rows": -30,
    "second_level_runs": -15,
    "second_slanted_runs": -20,
    "first_holds_zugzwang": 120,
    "second_holds_zugzwang": -80,
    "cell_balance": 4,
    "turn": 40,
}
