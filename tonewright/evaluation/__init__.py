"""Score a system's texts, and compare two systems."""
