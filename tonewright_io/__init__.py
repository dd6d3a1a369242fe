"""Reads users' files and writes them back. Nothing here imports torch."""
