"""One note's Markdown to a document whose references are still unresolved."""
