"""A career graph: typed entities, and the CVs, introductions and reviews made from them."""
