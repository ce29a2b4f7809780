"""`knowledge check`: finds broken links and notes that need attention."""
