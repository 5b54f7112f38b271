"""The one match loop, with its state and what it writes to stderr."""
