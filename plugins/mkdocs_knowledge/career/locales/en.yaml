# The names of relations, the words on an entity's page, and those of a CV.
properties:
  certifications: Certifications
  experiences: Experience
  organization: Organization
  partners: Partners
  skills: Skills
pages:
  achievements: Achievements
  collaboration-model: How they work
  complementary-skills: Complementary skills
  contact: Contact
  education: Education
  expires: valid until {}
  joint-competencies: Joint competencies
  languages: Languages
  publications: Publications
  shared-vision: Shared vision
  since: since {}
  year: '{} year'
  years: '{} years'
cv:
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
