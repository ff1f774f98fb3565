"""Bytes to tables: downloads, a reader for each format, and safe writing."""
