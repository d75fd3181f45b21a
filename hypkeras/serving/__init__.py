"""Internal. What exported models answer, in operations that need TensorFlow alone."""
