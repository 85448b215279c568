// The PDF report. pdf.py hands over the report as JSON; model.py says what its parts are.
#let report = json(bytes(sys.inputs.report))
#let color(name) = rgb(report.colors.at(name))
#let small(body) = text(size: 7.5pt, fill: color("muted"), body)
#let rule = 0.5pt + color("line")

#set document(title: report.title + " · " + report.period)
#set text(font: ("Noto Sans", "Noto Sans SC", "Noto Sans JP", "Noto Sans KR"), size: 9pt, fill: color("text"))
#set par(leading: 0.55em, spacing: 0.55em)
#set list(marker: text(fill: color("ink"), sym.bullet), spacing: 0.85em, body-indent: 0.6em)
#set page(
  paper: "a4",
  margin: (x: 19mm, top: 15mm, bottom: 19mm),
  background: context if here().page() == 1 { place(top, rect(width: 100%, height: 5mm, fill: color("1"))) },
  footer: context small(grid(
    columns: (1fr, auto),
    gutter: 2em,
    report.title + " · " + report.period,
    counter(page).display("1 / 1", both: true),
  )),
)
#show heading: it => block(above: 7pt, below: 13pt, text(size: 13pt, weight: "bold", it.body))
// A word with no end, such as an address, may break anywhere instead of leaving the page.
#show regex("[!-~]{36,}"): it => it.text.clusters().map(box).join()

#let figures(it) = grid(
  columns: (1fr,) * it.figures.len(),
  column-gutter: 7pt,
  fill: color("tint"),
  inset: (x: 10pt, y: 11pt),
  ..it.figures.map(one => stack(
    spacing: 7pt,
    text(size: 8pt, weight: "bold", one.label),
    text(size: if one.text.len() > 10 { 13pt } else { 19pt }, weight: "bold", fill: color("ink"), top-edge: 14pt, one.text),
    small(one.note),
  )),
)

#let sentences(it) = text(size: 9.5pt, list(..it.sentences))

#let terms(it) = par(leading: 3pt, it.words.map(word => {
  box(fill: color("tint"), radius: 2pt, inset: (x: 4.5pt, y: 4pt), text(size: 8pt, word))
}).join(h(3pt, weak: true)))

#let timeline(it) = {
  image(bytes(it.svg), width: 100%, alt: it.title)
  if it.legend.len() > 0 {
    let key(one) = if one.line {
      box(width: 10pt, height: 1pt, baseline: -2.3pt, fill: color(one.color))
    } else {
      box(width: 6pt, height: 6pt, radius: 1pt, fill: color(one.color), stroke: if one.color == "blank" { rule })
    }
    par(text(size: 7.5pt, it.legend.map(one => box(key(one) + h(3.5pt) + one.name)).join(h(10pt, weak: true))))
  }
}

#let bars(it) = layout(room => {
  let longest = calc.max(1, ..it.bars.map(one => if one.count == none { 0 } else { one.count }))
  let widest = calc.max(..it.bars.map(one => measure(one.label).width))
  grid(
    columns: (calc.min(widest + 1pt, room.width * 0.62), 1fr, auto),
    column-gutter: 10pt,
    row-gutter: 7pt,
    align: (horizon, horizon, horizon + right),
    ..it.bars.map(one => (
      one.label,
      rect(width: if one.count == none { 0% } else { one.count / longest * 100% }, height: 9pt, radius: 1pt, fill: color(one.color)),
      text(weight: "bold", number-width: "tabular", one.text),
    )).flatten(),
  )
})

#let tabular(it) = {
  let names = it.columns.map(column => column.name)
  let header = if names.any(name => name != "") { (table.header(..names.map(name => small(strong(name)))),) } else { () }
  show table.cell.where(x: 0): set text(weight: "bold")
  set text(size: 8.5pt)
  table(
    columns: it.columns.map(column => column.width * 1fr),
    align: it.columns.map(column => if column.numeric { right } else { left }),
    inset: (x, _) => (left: if x == 0 { 0pt } else { 10pt }, right: 0pt, y: 5.5pt),
    stroke: (_, y) => if y > 0 { (top: rule) },
    ..header,
    ..it.rows.flatten().map(cell => cell.text),
  )
}

#let items(it) = stack(spacing: if it.quoted { 13pt } else { 9pt }, ..it.items.map(one => {
  let title = if it.quoted { text(size: 10pt, one.title) } else {
    text(size: 8.5pt, weight: "bold", fill: color(if one.url == "" { "text" } else { "ink" }), one.title)
  }
  let lines = (if one.url == "" { title } else { link(one.url, title) },)
  if one.text != "" { lines.push(text(size: 8.5pt, one.text)) }
  if one.byline != "" { lines.push(small(one.byline)) }
  let body = stack(spacing: if it.quoted { 6pt } else { 4.5pt }, ..lines)
  if it.quoted {
    block(stroke: (left: 2pt + color("1")), inset: (left: 10pt, y: 2pt), body)
  } else if one.badge != "" {
    let number = align(center + horizon, text(size: 7pt, weight: "bold", fill: white, one.badge))
    grid(columns: (17pt, 1fr), place(dy: -2.5pt, circle(radius: 5.6pt, inset: 0pt, fill: color("text"), number)), body)
  } else { body }
}))

// A page may end between two blocks, or within a long list, but never just before a panel's findings or note.
#let blocks(all, sticky: false) = for (place, it) in all.enumerate() {
  let draw = (figures: figures, sentences: sentences, terms: terms, timeline: timeline, bars: bars, table: tabular, items: items)
  let is_long = it.kind == "items" and it.quoted
  block(width: 100%, above: 14pt, below: 0pt, breakable: is_long, sticky: sticky and place == all.len() - 1, {
    if it.title != "" { block(below: 8pt, sticky: true, small(strong(it.title))) }
    draw.at(it.kind)(it)
  })
}

#let panel(it) = {
  block(width: 100%, above: 18pt, below: 0pt, stroke: (top: rule), inset: (top: 14pt), breakable: false, sticky: true, {
    text(size: 7pt, weight: "bold", tracking: 0.06em, fill: color("ink"), upper(it.section))
    heading(it.headline)
  })
  let has_tail = it.findings.len() > 0 or it.note != ""
  if it.aside.len() == 0 { blocks(it.main, sticky: has_tail) } else {
    let columns = (it.main_share * 1fr, (1 - it.main_share) * 1fr)
    block(above: 14pt, breakable: false, sticky: has_tail, grid(columns: columns, gutter: 20pt, blocks(it.main), blocks(it.aside)))
  }
  if it.findings.len() > 0 {
    block(width: 100%, above: 13pt, fill: color("tint"), stroke: (left: 2pt + color("1")), inset: 10pt, breakable: false, sticky: it.note != "", {
      block(below: 7pt, text(size: 7.5pt, weight: "bold", fill: color("ink"), "Findings"))
      list(..it.findings)
    })
  }
  if it.note != "" { block(above: 11pt, small(it.note)) }
}

#block(inset: (top: 8mm), below: 24pt, grid(
  columns: (1fr, auto),
  gutter: 2em,
  align: horizon,
  stack(
    spacing: 12pt,
    text(size: 25pt, weight: "bold", tracking: -0.015em, report.title),
    text(size: 12pt, fill: color("muted"), report.subtitle),
  ),
  if report.logo.len() > 0 { image(bytes(report.logo), width: 40mm, height: 15mm, fit: "contain", alt: "Logo") },
))

#for one in report.panels { panel(one) }
