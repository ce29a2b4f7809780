id: team-leadership
type: skill
created: 2024-01-15
modified: 2026-09-01

name: Team Leadership
category: soft-skill
aliases: [People Management, Teamführung]
