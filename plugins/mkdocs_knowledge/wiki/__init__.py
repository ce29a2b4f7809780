"""Documents to a wiki: URLs, resolved links, embeds, backlinks and listings."""
