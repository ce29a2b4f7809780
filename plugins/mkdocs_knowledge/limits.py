"""How large input may be. Each limit is far above real use, and the manual states it."""

NOTE_BYTES = 10_000_000
FRONTMATTER_CHARACTERS = 500_000
FRONTMATTER_DEPTH = 32
FRONTMATTER_VALUES = 50_000
"""Counted with YAML's aliases expanded."""
SETTINGS_VALUES = 1_000_000
"""Of `mkdocs.yml`, counted in the same way."""
MARKUP_DEPTH = 100
"""Of quotes and lists that open on one line."""
HTML_DEPTH = 1_000
HIGHLIGHTED_CHARACTERS = 100_000
"""A longer block of code is shown without colours."""
SCENE_CHARACTERS = 50_000_000
"""Of a drawing, once it is decompressed."""
EMBED_DEPTH = 10
EMBEDS_PER_PAGE = 2_000
EMBEDDED_CHARACTERS = 20_000_000
"""Of HTML, on one page."""
QUERY_CHARACTERS = 50_000
QUERY_DEPTH = 200
"""Of an expression, and of a value."""
QUERY_ROWS = 200_000
QUERY_STEPS = 10_000_000
"""A step is one item, or 20 characters, that an operator or a function reads or makes."""
QUERY_VALUE_CHARACTERS = 2_000_000
QUERY_RESULT_CHARACTERS = 20_000_000
QUERY_PATTERN_SIZE = 100_000
"""Of a regular expression: its length, times its counted repetitions."""
QUERY_PATTERN_SECONDS = 2
"""For all the regular expressions of one query."""
