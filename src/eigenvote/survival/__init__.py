"""Statistics of censored times to an event, on arrays."""
