"""What explains one step: its worked lines, arrows, tangent and trials."""
