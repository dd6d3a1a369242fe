"""Model folders on disk: full ones and adapters."""
