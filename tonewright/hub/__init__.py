"""What goes to the Hugging Face Hub: model cards, uploads and Spaces."""
