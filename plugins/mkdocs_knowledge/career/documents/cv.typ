// The layout of a CV: one column, and real headings and lists in reading order.
#let cv = json(bytes(sys.inputs.cv))
#let (accent, muted) = (rgb(cv.accent), rgb(cv.muted))
#let margin = (x: 20mm, y: 17mm)

#set document(title: cv.title, author: cv.author, keywords: cv.keywords)
// Ligatures and hyphenation would break words for a program that reads the text back.
#set text(font: "Libertinus Serif", lang: cv.language, ligatures: false, hyphenate: false)
#set page(paper: cv.paper, margin: margin, footer: context {
  let (last,) = counter(page).final()
  if last > 1 { align(right, text(9pt, muted)[#cv.author · #counter(page).display() / #last]) }
})

#let inline(spans) = for (words, bold, italic, address) in spans {
  let body = words.replace("\t", "  ")
  if bold { body = strong(body) }
  if italic { body = emph(body) }
  // An address is never broken, unless it might not fit on a line.
  if address == "" { body } else if words.len() < 60 { box(link(address, body)) } else { link(address, body) }
}

#let element(it) = if it.kind == "heading" {
  let aside = text(weight: "regular", size: 0.95em, fill: muted, it.aside)
  heading(level: it.level, inline(it.spans) + if it.aside != "" { h(1fr) + h(1em) + box(aside) })
} else if it.kind == "subtitle" {
  block(sticky: it.sticky, text(muted, par(inline(it.spans))))
} else if it.kind == "paragraph" {
  if it.sticky { block(sticky: true, par(inline(it.spans))) } else { par(inline(it.spans)) }
} else if it.kind == "rule" {
  line(length: 100%, stroke: 0.4pt + muted)
} else {
  let listing = if it.kind == "bullet" { list } else { enum }
  listing(indent: (it.level - 1) * 1.2em + 0.3em, ..it.items.map(inline))
}

#let body(size, air) = {
  set text(size)
  set par(leading: 0.56em * air, spacing: 0.85em * air)
  set list(marker: text(accent)[•], spacing: 0.62em * air, tight: false)
  show heading: set text(size * 1.03)
  show heading: set block(above: 1.25em * air, below: 0.6em * air)
  show heading.where(level: 1): set text(size * 2.2, accent)
  show heading.where(level: 1): set block(below: 0.5em)
  show heading.where(level: 2): set text(size * 1.24, accent)
  show heading.where(level: 2): it => block(
    width: 100%,
    above: 1.25em * air,
    below: 0.65em * air,
    inset: (bottom: 0.34em),
    stroke: (bottom: 0.5pt + accent),
    sticky: true,
    it,
  )
  for it in cv.blocks { element(it) }
}

// Set tighter if that saves a page which would hold only a few lines.
#let (roomy, usual, tight) = ((11pt, 1.08), (10.5pt, 1.0), (10pt, 0.88))
#context if cv.pages == 0 or cv.blocks.len() > 200 { body(..usual) } else {
  let (width, height) = (page.width - 2 * margin.x, page.height - 2 * margin.y)
  let filled = measure(body(..roomy), width: width).height / height
  // Measuring is slow, and a setting's height is nearly in proportion to its lines' distance.
  let step((size, air)) = size * (0.66 + 0.66 * air)
  let pages(setting) = {
    let share = filled * (step(setting) / step(roomy))
    calc.ceil(share + 0.04 * calc.floor(share))  // A page break leaves some room unused.
  }
  // This is only an estimate, so a CV at its limit stays in the size that it was counted in.
  let setting = (roomy, usual, tight).find(setting => pages(setting) == pages(tight))
  body(..if pages(tight) < cv.pages { setting } else { usual })
}
