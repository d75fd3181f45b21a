"""The `hypkeras` command. It is a package of its own so that it can start before TensorFlow does."""
