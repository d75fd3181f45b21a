"""Internal. Metrics, and the searches for nearest rows and nearest points."""
