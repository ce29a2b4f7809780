id: cloud-architect
type: certification
created: 2024-01-15
modified: 2026-09-01

name: Certified Cloud Architect
issuer: Cloud Skills Council
date: 2024-03
expires: 2030-03
skills: [aws]
