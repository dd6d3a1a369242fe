"""File formats. Each module reads one into rows, and writes it back with some cells changed."""
