"""The weights of the threat evaluation, for the first player, from bot/tuning/evaluation.py.

A player's own rows are those that fall to them when the board fills up: on 7x6, the odd rows
for the first player and the even rows for the second. A run is an open line with two discs.
"""

WEIGHTS = {
    "first_threats_on_own_rows": 98,
    "first_threats_on_other_rows": 54,
    "first_has_stacked_threats": 347,
    "first_level_runs_on_own_rows": 84,
    "first_level_runs": 3,
    "first_slanted_runs": 35,
    "second_threats_on_own_rows": -95,
    "second_threats_on_other_rows": -52,
    "second_has_stacked_threats": -534,
    "second_level_runs_on_own_rows": -40,
    "second_level_runs": 1,
    "second_slanted_runs": -28,
    "first_holds_zugzwang": 184,
    "second_holds_zugzwang": -136,
    "cell_balance": 14,
    "turn": 121,
}
