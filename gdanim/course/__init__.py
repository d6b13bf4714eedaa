"""All of a course's figures from one file."""
