"""From a table and settings to a result, and everything derived from it, each computed once."""
