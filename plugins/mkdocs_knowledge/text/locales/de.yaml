properties:
  categories: Kategorien
  category: Kategorie
  created: Erstellt
  generated: Erzeugt von
  links: Links
  next: Weiter
  parent: Teil von
  people: Personen
  previous: Zurück
  projects: Projekte
  related: Verwandt
  resource: Ressource
  sources: Quellen
  stale_after: Gültig bis
  status: Status
  tag: Schlagwort
  tags: Schlagwörter
  type: Typ
  up: Teil von
  updated: Geändert
  verified: Geprüft von
words:
  all_entries: Alle {} Einträge
  as_list: Liste
  best_linked: Zu sehen sind die {} Notizen mit den meisten Links.
  backlinks: Verlinkt von
  browse: Stöbern
  canvas_help: Das Canvas. Pfeiltasten verschieben, Plus und Minus zoomen, 0 zeigt alles.
  colour_by: Farbe nach
  did_you_mean: Meinten Sie
  dossier: Erwähnt in
  find_note: Notiz finden
  folder: Ordner
  full_screen: Vollbild
  graph: Graph
  graph_failed: Der Graph konnte nicht geladen werden.
  graph_help: Die Notizen und ihre Links. Pfeiltasten verschieben, Plus und Minus zoomen, 0 zeigt alle.
  graph_needs_scripts: Der Graph braucht JavaScript.
  home: Startseite
  human_reviewed: Von einem Menschen geprüft
  local_graph: Verlinkte Notizen
  machine_confirmed: Maschinell bestätigt
  more: '{} weitere'
  moved: 'Diese Seite ist umgezogen:'
  neighbours: Nachbarn von {}
  no_match: Keine Notiz hat einen solchen Titel.
  not_found: Seite nicht gefunden
  not_found_hint: Unter dieser Adresse gibt es keine Seite. Vielleicht wurde sie umbenannt oder verschoben.
  note: '{} Notiz'
  notes: '{} Notizen'
  no_results: Keine Treffer.
  only_in_obsidian: Diese Ansicht lässt sich nur in Obsidian anzeigen.
  filter: Filtern
  other: Andere
  other_notes: Andere Notizen
  page: Seite {}
  pages: Seiten
  permalink: Link zu diesem Abschnitt
  preview: 'Vorschau: Dies ist nicht die veröffentlichte Website.'
  private: 'Privat: Diese Notiz wird nicht veröffentlicht'
  pull_request_preview: 'Vorschau von Pull-Request #{}: Dies ist nicht die veröffentlichte Website.'
  recent: Letzte Änderungen
  related_notes: Verwandte Notizen
  search_corrected: 'Auch gesucht:'
  search_failed: Die Suche konnte nicht geladen werden. Die Eingabetaste versucht es erneut.
  search_filters: Filtern nach
  shared: 'Gemeinsam:'
  show_all: Alle zeigen
  stale: Möglicherweise veraltet
  to_dark: Zum dunklen Design wechseln
  to_light: Zum hellen Design wechseln
  unverified: Nicht geprüft
  whole_graph: Ganzer Graph
  zoom_in: Vergrößern
  zoom_out: Verkleinern
