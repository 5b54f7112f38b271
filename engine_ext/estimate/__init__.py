"""The searches that judge a position when no proof will finish."""
