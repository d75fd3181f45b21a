"""Internal. What every other group builds on: checks, names, labels, threads and Keras itself."""
