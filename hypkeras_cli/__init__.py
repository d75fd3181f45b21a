"""The `hypkeras` command: a package of its own, so that it can start before TensorFlow."""
