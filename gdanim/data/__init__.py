"""From a table, as people save it, to numeric columns.

Where exactly one reading of a file is consistent, it is taken. Where several are, the file is
refused, and `ambiguity.several_readings` names them and the setting that chooses.
"""
