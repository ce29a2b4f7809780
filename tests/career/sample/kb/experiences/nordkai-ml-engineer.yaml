id: nordkai-ml-engineer
type: experience
created: 2024-01-15
modified: 2026-09-01

title: Senior Machine Learning Engineer
organization: nordkai-freight
location: Hamburg
start: 2017-02
end: 2021-03

description: |
  Developed and operated the models that predict when freight trains arrive.

achievements:
  - Reduced the mean error of arrival forecasts from 54 to 21 minutes
  - Wrote a feature service in Go that answers 4,000 requests a second

skills-used: [python, machine-learning, go, sql]
projects: [arrival-forecast]
