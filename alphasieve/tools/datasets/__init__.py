"""Where data comes from: built-in and stored datasets, paths, and vendors."""
