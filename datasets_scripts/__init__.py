"""Training data: the two `datasets` builders, their steps and our corpus."""
