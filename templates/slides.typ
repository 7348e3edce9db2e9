// Draws the slides that writers/pdf.py describes. Every word arrives as data, so none is ever read as markup.
#let deck = json(bytes(sys.inputs.data))
#set document(title: deck.title, date: none)
#set page(width: deck.width * 1pt, height: deck.height * 1pt, margin: 0pt, fill: rgb(deck.paper))
#set text(font: deck.fonts, dir: ltr, top-edge: "baseline", bottom-edge: "baseline", overhang: false)
#set text(ligatures: false, cjk-latin-spacing: none)
#show heading: title => title.body

#let looks = deck.looks.map(look => text.with(
  size: look.size * 1pt,
  fill: rgb(look.colour),
  weight: if look.bold { "bold" } else { "regular" },
  font: if look.mono { deck.typewriters + deck.fonts } else { deck.fonts },
))
#let sides = (left: left, center: center, right: right)

// `dx` is from the page's left edge, middle or right edge, as the text is aligned.
#let write(words, look, side, dx, baseline) = place(
  top + sides.at(side),
  dx: dx * 1pt,
  dy: baseline * 1pt,
  looks.at(look)(words),
)

#let title(words, look, ..position) = write(heading(looks.at(look)(words)), look, ..position)

#let shade(x, y, width, height, radius, fill, outline) = place(dx: x * 1pt, dy: y * 1pt, rect(
  width: width * 1pt,
  height: height * 1pt,
  radius: radius * 1pt,
  fill: rgb(fill),
  stroke: if outline != "" { rgb(outline) + 1pt },
))

#let strokes(paths, colour, width, dotted) = place(curve(
  stroke: (paint: rgb(colour), thickness: width * 1pt, dash: if dotted { (width * 1pt, width * 2pt) }),
  ..paths
    .map(((first, ..rest)) => (
      curve.move((first.at(0) * 1pt, first.at(1) * 1pt)),
      rest.map(((x, y)) => curve.line((x * 1pt, y * 1pt))),
    ))
    .flatten(),
))

#let draw = (write: write, title: title, shade: shade, strokes: strokes)
#for slide in deck.slides {
  page(for (kind, ..arguments) in slide { draw.at(kind)(..arguments) })
}
