"""What the OntoNotes guidelines say about a text and its chains. Plain Python, without Django."""
