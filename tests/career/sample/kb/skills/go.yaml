id: go
type: skill
created: 2024-01-15
modified: 2026-09-01

name: Go
category: programming-language
aliases: [Golang]
level: intermediate
years: 4
