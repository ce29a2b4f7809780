#set page(margin: 18mm)
#set text(10pt)
#grid(columns: (46mm, 1fr), gutter: 10mm)[
  == Contact
  noor.haddad\@example.org \
  www.example.org/noor

  == Top Skills
  User Research \
  Figma \
  Accessibility

  == Languages
  Arabic (Native or Bilingual) \
  French (Full Professional)
][
  #text(24pt)[Noor Haddad]

  Principal Product Designer \
  Lyon, France

  == Experience
  #text(11pt)[Velouria Health] \
  Principal Product Designer \
  January 2022 - Present (5 years) \
  Lyon, France

  Leads the design of an app with which two million patients manage their prescriptions and talk to their pharmacist.

  #text(11pt)[Atelier Brume] \
  Interaction Designer \
  June 2016 - December 2021 (5 years 7 months)

  - Redesigned the ticket machines of a regional railway, which halved the time that it takes to buy a ticket
  - Set up the studio's first accessibility lab

  == Education
  École de Design du Rhône \
  Master's degree, Interaction Design · (2014 - 2016)
]
