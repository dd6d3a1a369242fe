"""A product's existing description: its HTML, and the facts that it states."""
