"""What is said about a text and its stages, wherever they are shown."""
