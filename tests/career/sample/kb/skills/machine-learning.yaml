id: machine-learning
type: skill
created: 2024-01-15
modified: 2026-09-01

name: Machine Learning
category: domain
aliases: [ML, Maschinelles Lernen]
level: expert
years: 9

context: |
  Mostly forecasting of time series, from the first model to its monitoring.
