"""Files that the bundler copies: entry points and stand-ins."""
