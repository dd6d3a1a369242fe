"""The two papers' experiments on public data. `python -m benchmarks.papers --help` runs them."""
