id: tobias-lindqvist
type: person
created: 2024-01-15
modified: 2025-03-10

name:
  first: Tobias
  last: Lindqvist
headline: Product and Delivery Lead

contact:
  email: tobias.lindqvist@example.org
  location: Lübeck, Germany

summary: |
  Product lead who came from embedded software. Turns the needs of operations staff into
  roadmaps, and sees them through to daily use.

languages:
  - {language: Swedish, level: native}
  - {language: German, level: fluent}
  - {language: English, level: fluent}

education:
  - institution: Sundvik Institute of Technology
    degree: B.Eng.
    field: Electrical Engineering
    start: 2005
    end: 2009

skills: [product-management, scrum, stakeholder-management, cpp, dotnet, python, team-leadership]
skill-levels:
  python: {level: intermediate, years: 3}
  team-leadership: advanced
experiences: [nordkai-product-lead, signalwerk-engineer]
