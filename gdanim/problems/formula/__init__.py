"""Formulas as people write them: read, evaluated, differentiated and typeset.

A formula may come from a stranger's course file, so no part of it is ever run as Python.
"""
