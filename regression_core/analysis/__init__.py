"""From a table and settings to a whole result."""
