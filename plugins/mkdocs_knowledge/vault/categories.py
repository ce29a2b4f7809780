"""The categories that have a folder of their own, for notes that we create."""

INBOX = "inbox"
CATEGORY_FOLDERS = {
    "meeting": "meetings",
    "decision": "decisions",
    "project": "projects",
    "person": "people",
    "reference": "references",
    "link": "links",
}
