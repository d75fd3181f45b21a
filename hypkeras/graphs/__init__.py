"""Graphs as arrays: cleaning, walks and structural starts."""
