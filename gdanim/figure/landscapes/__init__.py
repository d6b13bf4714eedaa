"""The loss over a plane of the parameters: its window, levels, contours and marks."""
