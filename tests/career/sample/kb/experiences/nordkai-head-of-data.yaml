id: nordkai-head-of-data
type: experience
created: 2024-01-15
modified: 2026-09-01

title: Head of Data Platforms
organization: nordkai-freight
location: Hamburg
start: 2021-04
end: present

description: |
  Leads three teams that run the company's data platform and its forecasting services.

achievements:
  - Grew the department from 6 to 19 engineers
  - Moved 140 data pipelines to Kubernetes, which cut hosting costs by 32%
  - Brought the delay of operational reports down from one day to ten minutes

skills-used: [team-leadership, kubernetes, aws, python, logistics]
projects: [platform-migration]
