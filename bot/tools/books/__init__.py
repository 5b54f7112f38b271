"""Building and verifying the books that `openings` reads. A match never imports this."""
