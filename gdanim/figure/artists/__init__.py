"""Lines, text, points and fields that are quick to draw in every frame."""
