"""Lays the panels out once, and draws any frame."""
