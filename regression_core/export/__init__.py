"""Reports, tables and scripts to hand in."""
