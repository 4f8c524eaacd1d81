"""The Python API. Each function takes its command's options as keywords."""
