"""The settings of a study: their schema, defaults and types."""
