"""Why a game went as it did: scores and grades for every move, and the ways to show them."""
