id: windfeld-developer
type: experience
created: 2024-01-15
modified: 2024-02-01

title: Software Developer
organization: windfeld-energie
location: Bremen
start: 2012-05
end: 2017-01

description: |
  Built reporting and monitoring tools for 300 wind turbines.

skills-used: [python, sql, r]
