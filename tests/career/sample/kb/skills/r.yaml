id: r
type: skill
created: 2024-01-15
modified: 2026-09-01

name: R
category: programming-language
level: beginner
