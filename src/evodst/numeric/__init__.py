"""Feature hashing, polynomials and the sigmoid. `xp` is NumPy on a live call, and JAX in training."""
