"""The whole chain: protocols, fit, adapt, score, the model file and the estimators."""
