id: aws
type: skill
created: 2024-01-15
modified: 2026-09-01

name: AWS
category: tool
aliases: [Amazon Web Services]
level: advanced
