"""Gets a wiki to other people: its sources, the report on a change, and its deployment."""
