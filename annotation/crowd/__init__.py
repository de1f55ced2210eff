"""Annotation by a crowd: who comes in, what each is given, and whose judgments count."""
