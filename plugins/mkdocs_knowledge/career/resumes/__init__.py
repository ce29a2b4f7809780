"""Imports existing CVs, and exports JSON Resume."""
