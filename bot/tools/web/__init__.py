"""The page that `fourcast serve` offers, and the API behind it."""
