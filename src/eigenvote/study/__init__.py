"""Every check before a run, and the built-in study."""
