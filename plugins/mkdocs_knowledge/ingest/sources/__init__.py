"""One module for each kind of source. A source reads, and never writes to the vault."""
