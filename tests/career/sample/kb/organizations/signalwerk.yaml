id: signalwerk
type: organization
created: 2024-01-15
modified: 2026-09-01

name: Signalwerk AB
industry: railway signalling
