"""The one descent loop, and the Run that it produces."""
