id: kubernetes
type: skill
created: 2024-01-15
modified: 2026-09-01

name: Kubernetes
category: tool
aliases: [K8s]
level: advanced
years: 5
