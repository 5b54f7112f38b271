"""Teach the native player by self-play: `python -m bot.tuning.player`."""
