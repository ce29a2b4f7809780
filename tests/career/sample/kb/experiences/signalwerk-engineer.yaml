id: signalwerk-engineer
type: experience
created: 2024-01-15
modified: 2026-09-01

title: Embedded Software Engineer
organization: signalwerk
location: Malmö
start: 2009-08
end: 2018-08

description: |
  Wrote control software for level crossings, and the tools that test it.

achievements:
  - Took two controllers through safety approval
  - Built a .NET test bench that replaced three weeks of manual tests

skills-used: [cpp, dotnet]
