"""Each lesson's numbers as a scene for the frame player."""
