# For each posting: words from each requirement, and whether the sample's Maren Oduya meets it.
# `?` marks one that is optional. Model-labelled.
platform-lead.txt:
  leading teams: met
  Python and SQL: met
  K8s and Terraform: partly met
  cloud platform: met
  Golang: partly met
  degree: met
  Dutch: partly met
  extra mile: not met
  logistics: met?
  Java or Scala: not met?
  AWS certification: met?
teamleitung.txt:
  Studium: met
  Führungserfahrung: met
  Python-Kenntnisse: partly met
  Produktmanagement: not met
  Englischkenntnisse: met
  Führerschein: not met
  SAP: not met?
ml-prose.txt:
  six years: met
  SQL: met
  PyTorch: not met
  Kubernetes: partly met?
scraped.html:
  Bachelor: met
  SQL and Python: met
  Spark: not met
  data pipelines: met
  PhD: met?
  energy: met?
  Terraform: partly met?
jobboard.html:
  Studium: met
  Kubernetes: met
  Programmiersprache: met
  Ansible: not met
  AWS: met?
  Deutschkenntnisse: met
  Arbeitsweise: not met
startup.md:
  Go or Rust: met
  Kubernetes: met
  TypeScript: not met
  led a team: met
  ambiguity: not met
  German: met?
  Open-source: not met?
pasted.txt:
  people management: met
  SQL: met
  R or Python: met
  Tableau: not met
  communication: not met
  logistics: met?
  English: met
  French: not met?
fliesstext.txt:
  Hochschulstudium: met
  maschinellen Lernen: met
  MATLAB: not met?
  Englischkenntnisse: partly met
sre.txt:
  workloads on Kubernetes: met
  scripting: met
  AWS: met
  Prometheus: not met
  written Go: met
  Right to work: not met
  PCI: not met?
  machine learning: met?
bereich.txt:
  Masterabschluss: met
  zehn Jahre: met
  Machine Learning: met
  Databricks: not met
  Logistik: met?
  Französisch: partly met
  Reisebereit: not met
dotnet.html:
  C#: not met
  SQL: met
  JavaScript: not met
  English: met
  Azure: met?
  Docker: met?
  Degree: met?
ngo.txt:
  statistics: partly met
  English: met
  managing a team: met
  Salesforce: not met?
werk.txt:
  Python und SQL: met
  Kafka: not met
  AWS: met
  Englisch: met
  Scala: met?
