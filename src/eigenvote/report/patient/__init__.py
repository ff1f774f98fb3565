"""A page for each sample that a saved model scores."""
