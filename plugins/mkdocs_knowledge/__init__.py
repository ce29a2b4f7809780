"""Turn a folder of Markdown notes into a fast, searchable MkDocs Material wiki."""
