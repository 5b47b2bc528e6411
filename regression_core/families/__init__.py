"""One file for each loss. `family.py` says what a loss must offer to be cross-validated and analysed."""
