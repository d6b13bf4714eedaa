"""Words and numbers as a figure prints them. Nothing here needs matplotlib."""
