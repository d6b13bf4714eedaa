"""A panel's Axes, with their limits, ticks and margins."""
