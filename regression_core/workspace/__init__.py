"""A visitor's tables, what was chosen for each, and the file that keeps one of them."""
