"""The MkDocs plugin, and what runs MkDocs for the commands."""
