properties:
  certifications: Zertifikate
  experiences: Berufserfahrung
  organization: Organisation
  partners: Partner
  skills: Kenntnisse
pages:
  achievements: Erfolge
  collaboration-model: Zusammenarbeit
  complementary-skills: Ergänzende Fähigkeiten
  contact: Kontakt
  education: Ausbildung
  expires: gültig bis {}
  joint-competencies: Gemeinsame Kompetenzen
  languages: Sprachen
  publications: Veröffentlichungen
  shared-vision: Gemeinsame Vision
  since: seit {}
  year: '{} Jahr'
  years: '{} Jahre'
cv:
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
