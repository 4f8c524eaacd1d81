"""Reading a brief, which is a research request in plain words."""
