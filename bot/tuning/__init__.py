"""Scripts that fit the weights of the searches, on generated positions only."""
