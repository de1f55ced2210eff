"""Values that mark the text: spans, chains and picks. They are checked against its words here."""
