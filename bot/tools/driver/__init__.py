"""Playing on a web page that someone else made, through a real browser."""
