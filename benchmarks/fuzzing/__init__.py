"""Give damaged files to our own parsers, which must read them or refuse them in words."""
