"""Use cases that need no agent. The command line, the Python API and the chat share them."""
