"""All that knows Material's markup, with our templates and the browser code."""
