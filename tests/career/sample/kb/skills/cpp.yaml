id: cpp
type: skill
created: 2024-01-15
modified: 2026-09-01

name: C++
category: programming-language
level: advanced
years: 9
