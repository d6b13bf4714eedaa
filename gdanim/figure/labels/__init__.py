"""The words on a figure, and where they go."""
