"""Speech: phrases rendered to a cache in another process, and played as files."""
