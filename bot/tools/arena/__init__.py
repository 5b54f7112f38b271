"""Refereed games between agents and outside bots: events and ratings."""
