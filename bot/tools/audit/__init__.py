"""The oracle test of one player, on positions whose result is proven."""
