#set page(margin: 15mm, paper: "us-letter")
#set text(10pt, font: "New Computer Modern")
#show heading: it => block[#text(12pt, weight: "regular", upper(it.body)) #v(-8pt) #line(length: 100%)]
#let job(a, b, c, d) = [*#a* #h(1fr) #b \ _#c _ #h(1fr) _#d _]
#align(center)[#text(24pt)[Mateo J. Okafor] \ (555) 010-0199 | mateo\@example.org | example.org/in/mateo | example.org/mateo]
= Education
#job[Redwater State University][Redwater, TX][Bachelor of Arts in Computer Science, Minor in Business][Aug. 2014 -- May 2018]
= Experience
#job[Research Assistant][June 2020 -- Present][Redwater State University][Redwater, TX]
- Developed a REST API using FastAPI and PostgreSQL to store data from learning management systems used by over forty departments
- Explored ways to visualize collaboration in a classroom setting
#job[Information Technology Support Specialist][Sep. 2018 -- May 2020][Pinwheel][Austin, TX]
- Troubleshoot computer problems brought by students, faculty and staff
= Projects
*Commitlens* | _Python, Flask, React_ #h(1fr) June 2020 -- Present
- Developed a full-stack web application
= Technical Skills
*Languages*: Java, Python, C/C++, SQL (Postgres), R \
*Developer Tools*: Git, Docker, Google Cloud Platform
