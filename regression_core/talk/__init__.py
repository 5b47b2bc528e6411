"""Pins and lessons as a talk: their pictures, the deck that the browser presents, and its offline file."""
