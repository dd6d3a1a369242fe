"""The studio and the metrics as Hugging Face Spaces."""
