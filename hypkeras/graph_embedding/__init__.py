"""One call: `embed_graph`, its settings and methods, and the `GraphEmbedding` that it returns."""
