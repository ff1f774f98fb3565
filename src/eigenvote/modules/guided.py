"""The name of the label-guided eigengenes in a model of format 1."""

MARKERS = "markers"
