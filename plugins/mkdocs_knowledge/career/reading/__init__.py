"""A posting or a CV, in any format, to the lines that its author wrote."""
