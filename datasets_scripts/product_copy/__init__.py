"""Training data for StyleD2T. Not named `copy`, which would shadow the standard module."""
