"""From a table and settings to rows of numbers, in memory or in parts."""
