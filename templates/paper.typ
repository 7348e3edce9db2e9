// Sets the exam paper that figures/paper.py describes. Every word arrives as data, so none is ever read as markup.
#let paper = json(bytes(sys.inputs.data))
#let size = paper.size * 1pt
#let padding = paper.padding * 1pt
#set document(title: paper.title, date: none)
#set text(font: paper.fonts, size: size, dir: ltr, ligatures: false)
#set par(spacing: 0.8em)
#set page(
  width: paper.width * 1pt,
  height: paper.height * 1pt,
  margin: paper.margin * 1pt,
  footer: context text(size: 9pt)[#paper.footer #h(1fr) page #counter(page).display("1 of 1", both: true)],
)

#let boxes(widths, rows, to-fill) = block(above: 6pt, breakable: rows.len() > 12, grid(
  columns: widths.map(width => width * 1pt),
  rows: (size + 6pt, if to-fill { 23pt } else { size + 6pt }),
  inset: (x: padding),
  align: (x, y) => horizon + if y == 0 { center } else { right },
  stroke: (x, y) => if x > 0 and y > 0 { 0.5pt },
  grid.header(..rows.first().map(strong)),
  ..rows.slice(1).map(((heading, ..cells)) => (strong(heading), cells)).flatten(),
))

#text(size: 16pt, weight: "bold", paper.title)

#block(above: 16pt)[
  *Name:* #if paper.name == "" { box(width: 280pt, stroke: (bottom: 0.5pt)) } else { paper.name }
  #h(1fr) *Total:* #paper.total
]

#for section in paper.sections {
  block(above: 15pt, sticky: true, width: 100%, stroke: (top: 0.5pt + gray), inset: (top: 7pt), {
    text(size: 11.5pt, weight: "bold", section.heading)
    if section.marks != "" [#h(1fr) \[#section.marks\]]
    for line in section.lines { par(line) }
    if section.equation != "" { par(text(font: paper.typewriters, size: 9.5pt, section.equation)) }
  })
  for (widths, rows) in section.tables { boxes(widths, rows, section.to_fill) }
  if section.working.len() > 0 {
    par(text(size: 9pt, section.working.map(line => [#line]).join(linebreak())))
  }
}
