"""The categories that have a folder of their own, for notes that we create."""

INBOX = "inbox"
MEMORY_STATE = ".memory"
CATEGORY_FOLDERS = {
    "meeting": "meetings",
    "decision": "decisions",
    "project": "projects",
    "person": "people",
    "reference": "references",
    "link": "links",
}
LESSON, PATTERN = "lesson", "pattern"
"""The `type` of these notes, and a category of theirs that lists them all."""
