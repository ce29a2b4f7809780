"""CVs and introductions: their wording, their templates, and their files."""
