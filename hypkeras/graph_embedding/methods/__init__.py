"""The defaults of each graph method: which model, data and rate suit a graph."""
