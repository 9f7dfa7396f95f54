"""Whether a release still fits the newsroom, and what to do when it doesn't."""
