"""Read labelled items back: in context, by search, as feedback and as history."""
