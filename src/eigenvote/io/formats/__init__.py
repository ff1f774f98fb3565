"""One reader for each kind of expression file. Each returns values as stored."""
