"""Break a running site while simulated annotators work, and check that nothing is lost."""
