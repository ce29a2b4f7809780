"""Reviews: how complete and how current the graph is, and what to do next."""
