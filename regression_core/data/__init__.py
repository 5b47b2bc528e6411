"""From bytes to a typed table, and from a table to columns of numbers."""
