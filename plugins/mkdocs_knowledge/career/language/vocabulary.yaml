# What postings call things. A skill that is not here is found by its name and its aliases.

# One thing a line, under all its names.
synonyms: |
  Python
  Java
  JavaScript, JS, ECMAScript, Java Script
  TypeScript, TS
  Go, Golang
  R
  C
  C++, CPP
  C#, C Sharp
  F#
  Objective-C
  .NET, dotnet, .NET Core, .NET Framework
  ASP.NET, ASP.NET Core
  Node.js, Node, Node JS
  Rust
  Ruby
  Ruby on Rails, Rails
  PHP
  Kotlin
  Swift
  Scala
  Julia
  Dart
  Elixir
  Haskell
  Perl
  MATLAB
  ABAP
  Bash, shell scripting, Shell
  PowerShell
  HTML, HTML5
  CSS, CSS3
  React, React.js
  React Native
  Angular
  Vue, Vue.js
  Svelte
  Next.js
  Express, Express.js
  Flutter
  Django
  Flask
  FastAPI
  Spring, Spring Framework
  Spring Boot
  GraphQL
  gRPC
  REST, RESTful, REST API, RESTful API, REST-Schnittstelle
  API
  microservice, microservice architecture, Microservice-Architektur
  distributed system, verteilte Systeme, verteilten Systemen, verteilter Systeme
  software architecture, Softwarearchitektur, Software-Architektur
  software development, software engineering, software engineer, software developer, Softwareentwicklung, Software-Entwicklung, Softwareentwickler, Softwareentwicklerin
  backend, back-end, backend development, backend engineering, backend engineer, backend developer, Backend-Entwicklung, Backend-Entwickler, Backend-Entwicklerin
  frontend, front-end, frontend development, frontend engineering, frontend engineer, frontend developer, Frontend-Entwicklung, Frontend-Entwickler, Frontend-Entwicklerin
  programming language, Programmiersprache
  SQL
  database, Datenbank
  relational database, SQL database, RDBMS, relationale Datenbank, relationalen Datenbank, relationaler Datenbank
  NoSQL, NoSQL database, NoSQL-Datenbank
  PostgreSQL, Postgres
  MySQL
  MariaDB
  SQL Server, MSSQL, MS SQL, Microsoft SQL Server
  Oracle
  MongoDB, Mongo
  Redis
  Cassandra
  DynamoDB
  Elasticsearch
  Snowflake
  BigQuery
  Redshift
  Databricks
  data warehouse, data warehousing, DWH
  Kafka, Apache Kafka
  RabbitMQ
  message broker, message queue
  Spark, Apache Spark, PySpark
  Flink, Apache Flink
  Airflow, Apache Airflow
  dbt
  ETL, ELT
  data pipeline, Datenpipeline, Daten-Pipeline
  data engineering, data engineer
  data science, data scientist
  data analysis, data analytics, data analyst, Datenanalyse
  data modelling, data modeling, Datenmodellierung
  data visualisation, data visualization, Datenvisualisierung
  statistics, statistical analysis, Statistik
  forecasting, Prognose
  machine learning, ML, maschinelles Lernen, maschinellem Lernen, maschinellen Lernen
  deep learning
  artificial intelligence, AI, KI, künstliche Intelligenz, künstlicher Intelligenz, künstlichen Intelligenz
  natural language processing, NLP
  computer vision
  large language model, LLM
  MLOps
  PyTorch
  TensorFlow
  scikit-learn, sklearn
  pandas
  NumPy
  Tableau
  Power BI, PowerBI
  Excel, Microsoft Excel, MS Excel
  Microsoft Office, MS Office, Microsoft 365, Office 365
  SAP
  Salesforce
  Jira
  Confluence
  Figma
  cloud, cloud computing, cloud platform, cloud provider, cloud service, cloud infrastructure, public cloud, Cloud-Plattform, Cloud-Anbieter
  AWS, Amazon Web Services
  Azure, Microsoft Azure
  GCP, Google Cloud, Google Cloud Platform
  container, containerisation, containerization, Containerisierung
  container orchestration, Container-Orchestrierung
  Docker
  Kubernetes, K8s
  OpenShift
  Helm
  infrastructure as code, IaC
  Terraform
  Pulumi
  CloudFormation
  Ansible
  Puppet
  Chef
  CI/CD, CICD, CI/CD pipeline, continuous integration, continuous delivery, continuous deployment
  Jenkins
  GitHub Actions
  GitLab CI, GitLab CI/CD
  version control, Versionskontrolle, Versionsverwaltung
  Git
  Linux
  DevOps
  site reliability engineering, site reliability engineer, SRE
  observability
  Prometheus
  Grafana
  information security, IT security, cybersecurity, cyber security, IT-Sicherheit, Informationssicherheit
  data protection, Datenschutz
  GDPR, DSGVO
  test automation, automated testing, automated test, Testautomatisierung, automatisierte Test, automatisierten Test
  test-driven development, TDD
  agile, agile method, agile methodology, agile methodologies, agile development, agile Methode, agilen Methode, agiler Methode, agilen
  Scrum
  Kanban
  SAFe
  Lean
  ITIL
  project management, project manager, managing project, Projektmanagement, Projektleitung, Projektleiter, Projektleiterin
  product management, product manager, Produktmanagement
  change management, Changemanagement, Veränderungsmanagement
  stakeholder management, managing stakeholder, Stakeholdermanagement
  requirements engineering, Anforderungsmanagement, Anforderungsanalyse
  budgeting, budget planning, budget management, budget responsibility, Budgetplanung, Budgetverantwortung
  leadership, team leadership, people management, line management, team lead, leading team, leading a team, managing team, managing a team, led a team, led team, Führung, Teamführung, Teamleitung, Mitarbeiterführung, Personalführung, Führung von Team
  mentoring, mentorship, mentored, mentor
  communication, communicator, Kommunikation, Kommunikationsfähigkeit, Kommunikationsstärke
  teamwork, team player, Teamfähigkeit, Teamarbeit
  public speaking
  negotiation, Verhandlungsführung, Verhandlungsgeschick
  user research, UX research, Nutzerforschung
  UX, user experience, UX design
  accessibility, a11y, Barrierefreiheit
  logistics, Logistik
  supply chain, supply chain management, Lieferkette
  healthcare, health care, Gesundheitswesen
  computer science, informatics, Informatik
  business informatics, information systems, Wirtschaftsinformatik
  business administration, Betriebswirtschaft, Betriebswirtschaftslehre, BWL
  economics, Volkswirtschaftslehre, VWL
  mathematics, maths, Mathematik
  physics, Physik
  electrical engineering, Elektrotechnik
  mechanical engineering, Maschinenbau
  technical field, technical discipline, quantitative field, STEM, MINT, technisches Fach, technischen Fach

# Whoever has one of those on the right has the one on the left, and not the reverse.
kinds:
  programming language: Python, Java, JavaScript, TypeScript, Go, R, C, C++, C#, Rust, Ruby, PHP, Kotlin, Swift, Scala
  cloud: AWS, Azure, GCP
  SQL: PostgreSQL, MySQL, MariaDB, SQL Server
  relational database: PostgreSQL, MySQL, MariaDB, SQL Server, Oracle
  NoSQL: MongoDB, Redis, Cassandra, DynamoDB
  database: SQL, relational database, NoSQL, PostgreSQL, MySQL, MariaDB, SQL Server, Oracle, MongoDB, Cassandra, DynamoDB
  data warehouse: Snowflake, BigQuery, Redshift
  data pipeline: ETL, Airflow
  message broker: Kafka, RabbitMQ
  container: Docker, Kubernetes, OpenShift
  container orchestration: Kubernetes, OpenShift
  infrastructure as code: Terraform, Pulumi, CloudFormation, Ansible
  CI/CD: Jenkins, GitHub Actions, GitLab CI
  version control: Git
  observability: Prometheus, Grafana
  API: REST, GraphQL, gRPC
  .NET: ASP.NET
  Spring: Spring Boot
  software development: backend, frontend
  machine learning: deep learning, PyTorch, TensorFlow, scikit-learn
  artificial intelligence: machine learning, deep learning, large language model
  technical field: computer science, business informatics, mathematics, physics, electrical engineering, mechanical engineering
  agile: Scrum, Kanban, SAFe

# Names that are everyday words too, as is any of one or two letters. They must be spelt as here.
everyday: >-
  Go Rust Ruby Swift Julia Dart Shell React Express Flask Spring Spark Excel Helm Puppet Chef Node
  Rails Oracle SAFe Lean REST Make Word Teams Access Unity Less Slack Sketch Notion Vault Salt
