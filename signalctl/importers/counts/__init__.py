"""Turning-movement count sheets: from a file, through its tables, to a window of counts and a design."""
