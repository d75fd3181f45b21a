"""Points from nodes' features: of a whole network, or of new items in a hierarchy."""
