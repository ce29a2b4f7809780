"""`knowledge export`: copies the published notes and their attachments to a folder."""
