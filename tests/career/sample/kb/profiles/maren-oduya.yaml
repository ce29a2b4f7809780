id: maren-oduya
type: person
created: 2024-01-15
modified: 2026-09-01

name:
  first: Maren
  last: Oduya
  display: Maren Oduya
headline: Head of Data Platforms

contact:
  email: maren.oduya@example.org
  phone: +49 40 5550 142  # The work phone.
  location: Hamburg, Germany
  linkedin: https://example.org/in/maren-oduya

summary: |
  Engineering leader with fourteen years in freight logistics and energy. Builds data
  platforms that forecasters and dispatchers rely on, and the teams that run them.

languages:
  - language: German
    level: native
  - language: English
    level: fluent

education:
  - institution: Elbtal University of Technology
    degree: M.Sc.
    field: Computer Science
    start: 2006-10
    end: 2012-03

skills: [python, machine-learning, sql, kubernetes, aws, go, team-leadership, logistics]
skill-levels:
  python: {level: expert, years: 12}
  sql: {level: expert, years: 14}
  team-leadership: {level: advanced, years: 7}
experiences: [nordkai-head-of-data, nordkai-ml-engineer, windfeld-developer]
certifications: [cloud-architect]
publications:
  - title: Forecasting wagon arrivals from sparse position reports
    venue: Rail Data Days
    date: 2022-05
