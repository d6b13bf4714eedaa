"""Pictures in three dimensions, projected onto ordinary Axes.

Points are given in the unit cube, and heights on a square grid over its floor.
"""
