"""From the graph and a job posting to CVs, and to introductions."""
