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
