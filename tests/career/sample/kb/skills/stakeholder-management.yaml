id: stakeholder-management
type: skill
created: 2024-01-15
modified: 2026-09-01

name: Stakeholder Management
category: soft-skill
level: expert
