id: product-management
type: skill
created: 2024-01-15
modified: 2026-09-01

name: Product Management
category: methodology
aliases: [Produktmanagement]
level: expert
years: 8
