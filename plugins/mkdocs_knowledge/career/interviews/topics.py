"""The topics of an interview. This imports nothing, so that `--help` can list them."""

TOPICS = ("profile", "experience", "skills", "education", "projects", "certifications", "tandem")
