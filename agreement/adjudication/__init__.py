"""What the adjudicator sees of an item, and their way through its differences."""
