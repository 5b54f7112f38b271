"""Native code that only `bot.tuning` loads."""
