"""Interviews: questions about the largest gaps, and answers that are saved at once."""
