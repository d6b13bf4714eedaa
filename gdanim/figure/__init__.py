"""What views draw with: the theme, axes, moving artists, layout and time."""
