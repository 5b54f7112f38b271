"""Refereed games between agents and outside bots: events, ratings and audits."""
