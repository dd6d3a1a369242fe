"""Training data for StyleD2T. As `copy`, it would hide the standard module from our scripts."""
