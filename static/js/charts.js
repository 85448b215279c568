// Draws each <figure class="chart"> from the JSON inside it. Plotly is large, so only pages with a chart load it.

const CONFIG = { displayModeBar: false, responsive: true, showSendToCloud: false, doubleClick: false };
const LETTER = 6; // The most pixels that a flag takes for each of its characters.
let plotly;

function loadPlotly(address) {
  plotly ??= new Promise((resolve, reject) => {
    document.head.append(Object.assign(document.createElement("script"), { src: address, onload: resolve, onerror: reject }));
  });
  return plotly;
}

// Plotly cannot read CSS variables, so "var(--accent)" becomes the colour that it has in the present theme.
function readFigure(chart) {
  const probe = chart.querySelector("script");
  const colors = new Map();
  const resolve = (value) => {
    if (typeof value !== "string" || !value.startsWith("var(--")) return value;
    if (!colors.has(value)) {
      probe.style.color = value;
      colors.set(value, getComputedStyle(probe).color);
    }
    return colors.get(value);
  };
  return JSON.parse(probe.textContent, (key, value) => {
    if (!key.endsWith("color")) return value;
    return Array.isArray(value) ? value.map(resolve) : resolve(value);
  });
}

// With one hover box for a whole day, a click reports every series; the analyst means the one under the pointer.
function pointUnder({ points, event }, plot) {
  const area = plot.querySelector(".nsewdrag").getBoundingClientRect();
  const [low, high] = plot.layout.yaxis.range;
  const level = low + (high - low) * (area.bottom - event.clientY) / area.height;
  const linked = points.filter((point) => point.customdata).sort((a, b) => a.curveNumber - b.curveNumber);
  const bars = linked.filter((point) => point.data.type === "bar");
  let top = 0;
  return bars.find((bar) => (top += bar.y) >= level) ?? bars.at(-1)
    ?? linked.sort((a, b) => Math.abs(a.y - level) - Math.abs(b.y - level))[0];
}

// Flags that would overlap at the chart's present width become one, such as "1, 2".
function joinFlags(plot, flags) {
  const [start, end] = plot.layout.xaxis.range.map((moment) => Date.parse(moment.slice(0, 10)));
  const scale = plot.querySelector(".nsewdrag").getBoundingClientRect().width / (end - start);
  const middle = (group) => (Date.parse(group[0].x) + Date.parse(group.at(-1).x)) / 2;
  const text = (group) => ` ${group.map((flag) => flag.text.trim()).join(", ")} `;
  const halfWidth = (group) => LETTER * text(group).length / 2;
  const overlap = (left, right) => (middle(right) - middle(left)) * scale < halfWidth(left) + halfWidth(right);
  const groups = [];
  for (const flag of flags.toSorted((a, b) => a.x.localeCompare(b.x))) {
    let group = [flag];
    while (groups.length && overlap(groups.at(-1), group)) group = [...groups.pop(), ...group];
    groups.push(group);
  }
  return groups.map((group) => ({ ...group[0], x: new Date(middle(group)).toISOString(), text: text(group) }));
}

async function placeFlags(plot, flags) {
  const annotations = joinFlags(plot, flags);
  const texts = (some) => some.map((flag) => flag.text).join("|");
  if (texts(annotations) !== texts(plot.layout.annotations)) await Plotly.relayout(plot, { annotations });
}

async function draw(chart) {
  await loadPlotly(chart.dataset.plotly);
  const plot = chart.querySelector(".chart-plot");
  const { data, layout } = readFigure(chart);
  layout.font = { ...layout.font, family: getComputedStyle(chart).fontFamily };
  // In a stack, the hover box should name only what is there that day.
  const bars = data.filter((trace) => trace.type === "bar");
  if (bars.length > 1) bars.forEach((trace) => { trace.y = trace.y.map((value) => value || null); });
  const flags = structuredClone(layout.annotations);
  await Plotly.newPlot(plot, data, layout, CONFIG);
  if (flags) {
    await placeFlags(plot, flags);
    plot.on("plotly_relayout", () => placeFlags(plot, flags));
  }
  plot.classList.toggle("linked", data.some((trace) => trace.customdata));
  plot.on("plotly_click", (click) => {
    const address = pointUnder(click, plot)?.customdata;
    if (address && (click.event.ctrlKey || click.event.metaKey)) window.open(address);
    else if (address) location.assign(address);
  });
  chart.dataset.drawn = "";
}

function drawAll(root) {
  if (root.matches?.(".chart")) draw(root);
  root.querySelectorAll(".chart").forEach(draw);
}

// The same numbers and links as the plot, for keyboards and screen readers.
function tabulate(chart) {
  const { table: { heading, labels, names }, data } = readFigure(chart);
  const table = document.createElement("table");
  const add = (row, tag, content, className = "") => {
    row.appendChild(Object.assign(document.createElement(tag), { className })).append(content);
  };
  const head = table.createTHead().insertRow();
  add(head, "th", heading);
  names.forEach((name) => add(head, "th", name, "number"));
  const body = table.createTBody();
  labels.forEach((label, index) => {
    const row = body.insertRow();
    add(row, "th", label, "nowrap");
    for (const trace of data) {
      const textContent = trace.y[index]?.toLocaleString("en") ?? "–";
      const href = trace.customdata?.[index];
      add(row, "td", href ? Object.assign(document.createElement("a"), { href, textContent }) : textContent, "number");
    }
  });
  return table;
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-chart-table]");
  if (!button) return;
  const chart = button.closest(".chart");
  const holder = chart.querySelector(".chart-table");
  holder.replaceChildren(tabulate(chart));
  holder.hidden = !holder.hidden;
});

document.addEventListener("htmx:load", ({ target }) => target === document.body || drawAll(target));
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => target.matches?.(".js-plotly-plot") && Plotly.purge(target));
document.addEventListener("themechange", () => drawAll(document));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(document));
drawAll(document);
