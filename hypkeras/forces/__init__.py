"""Internal. The fast gradient of t-SNE: sparse attraction, and repulsion by a grid or a tree."""
