"""What a bot writer needs around the bot. A match never loads any of it."""
