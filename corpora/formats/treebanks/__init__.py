"""Files of parsed sentences, which may hold coreference too: CoNLL-U, CoNLL-2012, Penn trees."""
