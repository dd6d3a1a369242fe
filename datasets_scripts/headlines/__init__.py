"""Training data for D-HST, from headlines in a style."""
