id: windfeld-energie
type: organization
created: 2024-01-15
modified: 2026-09-01

name: Windfeld Energie AG
industry: energy
