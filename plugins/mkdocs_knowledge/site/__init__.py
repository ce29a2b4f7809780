"""A wiki as a site: its model, its output, and its adapters to MkDocs and Material."""
