"""Files that the bundler copies or runs as they stand: entry points, stand-ins, a mock referee."""
