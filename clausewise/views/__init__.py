"""Pages that span several packages."""
