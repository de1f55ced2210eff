"""Change a scheme in mid-project, and the stored labels with it."""
