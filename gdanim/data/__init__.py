"""From a table, as people save it, to numeric columns."""
