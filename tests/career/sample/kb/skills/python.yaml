id: python
type: skill
created: 2024-01-15
modified: 2026-09-01

name: Python
category: programming-language
