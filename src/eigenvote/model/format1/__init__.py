"""Models of format 1: their migration, and the scoring that only they use."""
