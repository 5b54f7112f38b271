"""Measuring the solver, alone or beside BitBully."""
