"""The level of every interval."""

Z95 = 1.959964  # the normal quantile with 2.5% above it
