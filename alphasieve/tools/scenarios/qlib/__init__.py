"""Running a ranked portfolio on Qlib, in an environment of its own."""
