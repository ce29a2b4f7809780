id: nordkai-freight
type: organization
created: 2024-01-15
modified: 2026-09-01

name: Nordkai Freight GmbH
industry: logistics
parent: nordkai-group
website: https://example.org/nordkai
