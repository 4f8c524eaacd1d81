"""ADK orchestration and nothing else: the coordinator, its tasks, and the order of steps."""
