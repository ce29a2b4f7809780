id: platform-migration
type: project
created: 2024-01-15
modified: 2026-09-01

name: Data Platform Migration
description: |
  Moved the data platform from two data centres to the cloud while it stayed in use.

organization: nordkai-freight
start: 2022-01
end: 2023-06
skills-used: [kubernetes, aws]
persons: [maren-oduya]
