id: nordkai-product-lead
type: experience
created: 2024-01-15
modified: 2026-09-01

title: Product Lead, Dispatch Systems
organization: nordkai-freight
location: Hamburg
start: 2018-09
end: null

description: |
  Owns the roadmap of the software with which 400 dispatchers plan trains and crews.

achievements:
  - Replaced four regional planning tools with one, without a day of downtime
  - Shortened the release cycle from three months to two weeks

skills-used: [product-management, scrum, stakeholder-management, team-leadership]
