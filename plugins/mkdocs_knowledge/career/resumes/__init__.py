"""Existing CVs into the graph, and the graph out as JSON Resume."""
