"""Internal. Graphs as arrays: cleaning, hierarchies and walks."""
