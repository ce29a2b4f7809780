#set text(10.5pt, lang: "de")
#text(26pt)[Dr. Annika von Rehden]

Projektleiterin Maschinenbau \
Am Hang 12 · 70173 Stuttgart · +49 711 5550 12 · annika\@example.org
#let row(a, b) = grid(columns: (22mm, 1fr), gutter: 6mm, a, b)
== Berufserfahrung
#row[08/2020 – heute][*Projektleiterin*, _Neckarwerk Antriebe GmbH & Co. KG_, Esslingen \ Verantwortung für die Entwicklung einer neuen Getriebegeneration mit einem Budget von zwölf Millionen Euro und vierzig Beteiligten.]
#row[02/2015 – 07/2020][*Wissenschaftliche Mitarbeiterin* \ Universität Albstadt
- Betreuung von 14 Abschlussarbeiten
- Aufbau eines Prüfstands]
== Studium
#row[2015 – 2020][*Promotion (Dr.-Ing.)*, Universität Albstadt]
#row[2009 – 2014][*Diplom Maschinenbau*, TU Erzberg, Note 1,3]
== Sprachkenntnisse
#row[Deutsch][Muttersprache]
#row[Englisch][fließend in Wort und Schrift]
== EDV-Kenntnisse
#row[CAD][CATIA, SolidWorks]
