"""The papers' experiments, and cross-validation on a user's own calls."""
