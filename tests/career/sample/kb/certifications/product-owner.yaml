id: product-owner
type: certification
created: 2024-01-15
modified: 2026-09-01

name: Professional Product Owner
issuer: Agile Practice Board
date: 2019-06
person: tobias-lindqvist
