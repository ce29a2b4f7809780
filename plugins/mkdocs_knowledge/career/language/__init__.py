"""English and German text in CVs and postings: words, skill names and grammar."""
