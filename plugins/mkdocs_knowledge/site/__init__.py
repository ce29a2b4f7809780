"""The MkDocs adapter: the plugin, its templates and the browser code."""
