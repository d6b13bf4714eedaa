"""Puts the views together into one figure, and turns it into frames."""
