"""English and German text in CVs and postings: names, periods and quotations."""
