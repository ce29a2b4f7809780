"""Decides which files are private: by what they say, and by where they lie."""
