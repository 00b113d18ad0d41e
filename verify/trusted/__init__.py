"""The trusted base: the literal definition and the rechecker. It imports no engine."""
