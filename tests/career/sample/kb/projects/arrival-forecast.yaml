id: arrival-forecast
type: project
created: 2024-01-15
modified: 2026-09-01

name: Arrival Forecast
description: |
  Tells customers and dispatchers when each wagon will arrive.

organization: nordkai-freight
start: 2019-01
end: 2020-11
skills-used: [machine-learning, python, product-management]
persons: [maren-oduya, tobias-lindqvist]
