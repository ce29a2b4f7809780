"""The English and German of working life: its words, its names for skills, and its grammar."""
