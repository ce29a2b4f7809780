id: oduya-lindqvist
type: tandem
created: 2024-01-15
modified: 2026-09-01

partners: [maren-oduya, tobias-lindqvist]

shared-vision: |
  Software should make the work of people in operations calmer, and be measured by that.

complementary-skills: |
  Maren brings data platforms and machine learning. Tobias brings product strategy and
  the trust of the people who use the product.

collaboration-model: |
  Each works three days a week, with Wednesday in common. They share one inbox, and either
  can decide for both.

combined-narrative: |
  Maren and Tobias have worked together since 2019, when they built the Arrival Forecast.

joint-competencies:
  - Leading engineering and product teams
  - Taking data products from an idea to daily use
