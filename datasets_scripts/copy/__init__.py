"""Training data for StyleD2T, from texts with their facts."""
