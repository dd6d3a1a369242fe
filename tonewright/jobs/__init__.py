"""Runs a model over a whole file. The command line and the studio both call these."""
