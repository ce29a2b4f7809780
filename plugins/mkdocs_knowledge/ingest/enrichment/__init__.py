"""Finds a text's category, tags, people, projects and action items."""
