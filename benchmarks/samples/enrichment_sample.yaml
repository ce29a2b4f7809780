# A held-out sample for `python -m benchmarks ingest --quality`. A model wrote the texts and the labels
# before the local provider existed. Never tune the provider on it. Each text is dated 2026-03-02.
# An action is a word of its description, its assignee and its deadline.
people: [Mara Lindqvist, Tobias Okonkwo, Ines Brandvold, Jürgen Halvorsen, Priya Castellan]
projects: [Harbour Bridge, Lantern, Fahrplan 2027, Data Platform]
tags: [budget, security, hiring, kubernetes, testing, datenschutz, travel, design, onboarding]
texts:
  - title: Weekly sync
    text: "Attendees: Mara Lindqvist, Tobias Okonkwo, Felix Aurand\n\nWe went through the Lantern budget. The budget is tight.\n\nMara will send the revised forecast by Friday.\n\nTODO: book a room for the workshop"
    labels: {category: meeting, people: [Mara Lindqvist, Tobias Okonkwo, Felix Aurand], projects: [Lantern], tags: [budget], actions: [[forecast, Mara Lindqvist, 2026-03-06], [room, null, null]]}
  - title: Protokoll Jour fixe
    text: "Teilnehmer: Jürgen Halvorsen, Ines Brandvold\n\nThema war der Datenschutz im Fahrplan 2027.\n\n## Aufgaben\n\n- Ines: Verzeichnis aktualisieren bis 13.03.2026\n- Jürgen klärt die Löschfristen"
    labels: {category: meeting, people: [Jürgen Halvorsen, Ines Brandvold], projects: [Fahrplan 2027], tags: [datenschutz], actions: [[Verzeichnis, Ines Brandvold, 2026-03-13], [Löschfristen, Jürgen Halvorsen, null]]}
  - title: "ADR 12: Run the workers on Kubernetes"
    text: "## Status\n\nAccepted\n\n## Context\n\nThe Data Platform outgrew its two machines.\n\n## Decision\n\nWe move to Kubernetes.\n\n## Consequences\n\nCosts will rise a little."
    labels: {category: decision, projects: [Data Platform], tags: [kubernetes]}
  - title: Dienstreisen
    text: "Die Geschäftsführung hat beschlossen, dass Inlandsflüge ab April nicht mehr erstattet werden. Der Beschluss gilt für alle Standorte."
    labels: {category: decision, tags: [travel]}
  - title: Harbour Bridge status report
    text: "The second milestone slipped by a week. Scope is unchanged. The roadmap now ends in June.\n\nRisks: testing started late.\n\nOwner: Priya Castellan"
    labels: {category: project, people: [Priya Castellan], projects: [Harbour Bridge], tags: [testing]}
  - title: How to rotate a signing key
    text: "This guide describes the security procedure.\n\n1. Create a new key.\n2. Publish it.\n3. Retire the old key after a day.\n\nThe server will reject tokens that are older."
    labels: {category: reference, tags: [security]}
  - title: Anleitung für neue Kollegen
    text: "Das Onboarding dauert zwei Wochen. Der Laptop wird am ersten Tag ausgegeben. Fragen beantwortet Frau Oltmanns."
    labels: {category: reference, people: [Oltmanns], tags: [onboarding]}
  - title: Buy a lantern for the garden
    text: "Maybe one of those solar ones."
    labels: {category: inbox, actions: [[lantern, null, null]]}
  - title: "Re: Offer for the analyst role"
    text: "Hi Tobias,\n\ncould you please sign the offer by 10 March? Hiring is frozen after that.\n\nThanks,\nNoor Vantongeren"
    labels: {category: inbox, people: [Tobias Okonkwo, Noor Vantongeren], tags: [hiring], actions: [[offer, Tobias Okonkwo, 2026-03-10]]}
  - title: Retro, sprint 14
    text: "What went well: pairing.\n\nWhat did not: flaky testing on Lantern.\n\n## Action items\n\n- Quarantine the flaky suite (Priya, 2026-03-09)\n- @tobias to write up the outage"
    labels: {category: meeting, people: [Priya Castellan, Tobias Okonkwo], projects: [Lantern], tags: [testing], actions: [[Quarantine, Priya Castellan, 2026-03-09], [outage, Tobias Okonkwo, null]]}
  - title: Call with the printer
    text: "Spoke with Odile Marchetti this morning about the design of the brochure. We discussed paper weights. I need to send her the logo tomorrow."
    labels: {category: meeting, people: [Odile Marchetti], tags: [design], actions: [[logo, null, 2026-03-03]]}
  - title: Projektplan Kranich
    text: "Projekt Kranich ersetzt die alte Kasse. Meilensteine: Pilot im Mai, Rollout im Herbst. Das Budget beträgt 80.000 Euro.\n\nProjektleitung: Ines Brandvold"
    labels: {category: project, people: [Ines Brandvold], projects: [Kranich], tags: [budget]}
  - title: Postgres or SQLite
    text: "After a week of trials we are going with SQLite. Mara Lindqvist objected, but the simpler backups won."
    labels: {category: decision, people: [Mara Lindqvist]}
  - title: Glossary of tariff terms
    text: "Zone: an area with one fare.\n\nCap: the most that a rider pays in a day.\n\nTransfer: a second ride within the hour."
    labels: {category: reference}
  - title: Idee
    text: "Vielleicht könnte man die Kaffeemaschine ins Foyer stellen."
    labels: {category: inbox}
  - title: Abstimmung mit dem Einkauf
    text: "Anwesend waren Herr Dravenau und Jürgen Halvorsen. Besprochen wurde der Rahmenvertrag. Jürgen muss das Angebot bis Mittwoch prüfen. Bitte die Unterlagen bis 20. März an den Einkauf schicken."
    labels: {category: meeting, people: [Dravenau, Jürgen Halvorsen], actions: [[Angebot, Jürgen Halvorsen, 2026-03-04], [Unterlagen, null, 2026-03-20]]}
  - title: Launch checklist for Lantern
    text: "Deliverables before go-live:\n\n- [x] Load test\n- [ ] Security review, due 2026-03-16 @ines\n- [ ] Write the release notes"
    labels: {category: project, people: [Ines Brandvold], projects: [Lantern], tags: [security], actions: [[review, Ines Brandvold, 2026-03-16], [release, null, null]]}
  - title: Travel policy
    text: "Staff should book trains at least a week ahead. Receipts must be kept for a year. Travel above 500 euros needs approval from the budget holder."
    labels: {category: reference, tags: [travel]}
  - title: 1:1 Priya
    text: "Priya wants to move to the Data Platform team. We talked about hiring a replacement.\n\nNext steps:\n\n- Draft the job advert\n- Priya to talk to Mara by next Monday"
    labels: {category: meeting, people: [Priya Castellan, Mara Lindqvist], projects: [Data Platform], tags: [hiring], actions: [[advert, null, null], [talk, Priya Castellan, 2026-03-09]]}
  - title: Entscheidung zum Lieferanten
    text: "Wir haben uns für Nordlicht entschieden. Begründung: kürzere Lieferzeit. Tobias Okonkwo kümmert sich um die Bestellung."
    labels: {category: decision, people: [Tobias Okonkwo], actions: [[Bestellung, Tobias Okonkwo, null]]}
  - title: Notes on the history of lighthouses
    text: "The first towers burned wood. Later a lantern with a lens threw the light much further. The design changed little for a century. Keepers will tell you that the job was dull."
    labels: {category: reference}
  - title: Dentist
    text: "Don't forget to move the appointment before 5 March."
    labels: {category: inbox, actions: [[appointment, null, 2026-03-05]]}
  - title: Kickoff Project Osprey
    text: "Agenda: goals, roles, dates.\n\nPresent: Wanda Ferreira-Holt and Mara Lindqvist\n\nWanda agreed to set up the repository. The first demo will be in April."
    labels: {category: meeting, people: [Wanda Ferreira-Holt, Mara Lindqvist], projects: [Osprey], actions: [[repository, Wanda Ferreira-Holt, null]]}
  - title: Kubernetes FAQ
    text: "Why does my pod restart? Usually memory. Please note that limits are set per namespace. Ask Tobias Okonkwo if in doubt."
    labels: {category: reference, people: [Tobias Okonkwo], tags: [kubernetes]}
