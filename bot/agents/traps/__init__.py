"""Choosing, among moves that keep the result, the one most likely to cause an error."""
