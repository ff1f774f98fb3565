"""One learner a file, behind the interface in interface.py and listed in registry.yaml."""
