# A CV's own words, by language.
en:
  cv: Curriculum Vitae
  summary: Profile
  skills: Skills
  key_skills: Key skills
  other_skills: Further skills
  experience: Experience
  relevant_experience: Relevant Experience
  other_experience: Further Experience
  projects: Projects
  joint_projects: Joint Projects
  education: Education
  certifications: Certifications
  publications: Publications
  languages: Languages
  tandem: Job-sharing tandem
  shared_vision: Shared vision
  complementary_skills: Complementary strengths
  collaboration_model: How we work
  joint_competencies: Joint Competencies
  present: present
  since: from
  expires: valid until
  expired: expired
  month: MMM y
  quotes: “”
  years: years
  year: year
  programming-language: Programming languages
  framework: Frameworks
  tool: Tools
  methodology: Methods
  soft-skill: Working with people
  domain: Fields
  beginner: beginner
  intermediate: intermediate
  advanced: advanced
  expert: expert
  native: native
  fluent: fluent
  good: good
  basic: basic
  conversational: conversational
de:
  cv: Lebenslauf
  summary: Profil
  skills: Kenntnisse
  key_skills: Schwerpunkte
  other_skills: Weitere Kenntnisse
  experience: Berufserfahrung
  relevant_experience: Relevante Berufserfahrung
  other_experience: Weitere Berufserfahrung
  projects: Projekte
  joint_projects: Gemeinsame Projekte
  education: Ausbildung
  certifications: Zertifikate
  publications: Veröffentlichungen
  languages: Sprachen
  tandem: Jobsharing-Tandem
  shared_vision: Gemeinsame Vision
  complementary_skills: Ergänzende Stärken
  collaboration_model: So arbeiten wir
  joint_competencies: Gemeinsame Kompetenzen
  present: heute
  since: ab
  expires: gültig bis
  expired: abgelaufen
  month: MM/y
  quotes: „“
  years: Jahre
  year: Jahr
  programming-language: Programmiersprachen
  framework: Frameworks
  tool: Werkzeuge
  methodology: Methoden
  soft-skill: Führung und Zusammenarbeit
  domain: Fachgebiete
  beginner: Grundkenntnisse
  intermediate: gut
  advanced: sehr gut
  expert: Expertenwissen
  native: Muttersprache
  fluent: fließend
  good: gut
  basic: Grundkenntnisse
  conversational: konversationssicher
