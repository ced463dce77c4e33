// The sweep's chart, its filters, its table, and the point that is open. A point is an index into the columns.
"use strict";

const sweep = readData("sweep-data");
const scatter = new Scatter(byId("sweep-plot"));
const allPoints = sweep.front.map((_, point) => point);
const ROWS_AT_ONCE = 12;
const MAX_LINES = 300;
const MAX_CHOICES = 300; // of one filter
const state = { points: allPoints, open: null, rows: ROWS_AT_ONCE, sortBy: null, descending: true };

const textOf = ({ texts, codes }, point) => texts[codes[point]];
const runs = (point) => textOf(sweep.status, point) === "ok";
const settingsText = (point) => sweep.settings.map((each) => `${each.name}=${textOf(each, point)}`).join(", ");

/** A column of texts. Numbers that share a unit are to scale, and other values keep the order given. */
function textColumn(label, column) {
  const amounts = column.texts.map((text) => text.match(/^(-?\d+\.?\d*(?:e[-+]?\d+)?) ?([a-zµ]*)$/i));
  const unit = amounts[0]?.[2];
  const common = { heading: label, coded: column, text: (point) => textOf(column, point) };
  if (!amounts.every((amount) => amount && amount[2] === unit)) {
    return { ...common, label, names: column.texts, place: (point) => column.codes[point] };
  }
  const places = amounts.map((amount) => Number(amount[1]));
  const whole = places.every(Number.isInteger);
  return { ...common, label: unit ? `${label} (${unit})` : label, whole, place: (point) => places[column.codes[point]] };
}

function figureColumn({ name, label, values }) {
  const whole = values.every((value) => value === null || Number.isInteger(value));
  const small = values.every((value) => Math.abs(value) < 0.1);
  const digits = name === "ddr_mb_s" || whole ? 0 : small ? 5 : 2;
  const text = (point) => (values[point] === null ? "" : number(values[point], digits));
  return { name, label, heading: label, whole, text, place: (point) => values[point] };
}

const settings = sweep.settings.map((setting) => textColumn(setting.name, setting));
const figures = sweep.figures.map(figureColumn);
const bottleneck = textColumn("bottleneck", sweep.bottleneck);
const front = textColumn("Pareto front", { texts: ["not on the Pareto front", "on the Pareto front"], codes: sweep.front });
const varying = settings.filter((setting) => setting.coded.texts.length > 1);
const figureNamed = (name) => figures.find((figure) => figure.name === name);

/** Fills a select, and returns a function that gives the column chosen in it. */
function chooser(id, columns, first) {
  const select = byId(id);
  select.append(...columns.map((column) => element("option", { selected: column === first }, column.heading)));
  select.onchange = drawChart;
  return () => columns[select.selectedIndex];
}

const few = varying.length === 1 || varying.length === 2;
const colourings = [front, ...[...varying, bottleneck].filter((column) => column.coded.texts.length <= sweep.colours.length)];
const axisX = chooser("axis-x", [...figures, ...settings], few ? varying[0] : figureNamed("memory_bytes"));
const ratesDiffer = new Set(allPoints.filter(runs).map(figureNamed("fps").text)).size > 1;
const axisY = chooser("axis-y", [...figures, ...settings], figureNamed(ratesDiffer ? "fps" : "latency_ms"));
const colouring = chooser("colouring", colourings, few && colourings.includes(varying[1]) ? varying[1] : front);

const filters = varying
  .filter(({ coded }) => varying.length > 1 && coded.texts.length <= MAX_CHOICES)
  .map(({ heading, coded }) => {
    const select = element("select", { onchange: filter, autocomplete: "off" }, ...["any", ...coded.texts].map((text) => element("option", {}, text)));
    byId("filters").append(element("label", {}, heading, " ", select));
    return (point) => !select.selectedIndex || coded.codes[point] === select.selectedIndex - 1;
  });

/** Adds a filter that passes a point if `meets` holds for one of its figures and the number in an input. */
function addBound(id, name, meets) {
  const [input, { place }] = [byId(id), figureNamed(name)];
  input.oninput = filter;
  // A camera's 29.9999999 fps counts as 30, as the table shows it.
  filters.push((point) => input.value === "" || (runs(point) && meets(Number(place(point).toFixed(2)), input.valueAsNumber)));
}

addBound("min-fps", "fps", (figure, bound) => figure >= bound);
addBound("max-latency", "latency_ms", (figure, bound) => figure <= bound);
addBound("max-memory", "memory_bytes", (figure, bound) => figure <= bound);

function filter() {
  const frontOnly = byId("front-only").checked;
  state.points = allPoints.filter((point) => (sweep.front[point] || !frontOnly) && filters.every((passes) => passes(point)));
  state.rows = ROWS_AT_ONCE;
  drawChart();
  byId("point").parentElement.hidden = !state.points.length;
  if (state.points.length && !state.points.includes(state.open)) openPoint(sortedPoints()[0]);
  else drawTable();
}

function drawChart() {
  const { texts, codes } = colouring().coded;
  const palette = colouring() === front ? ["#aab1bc", colour("accent")] : sweep.colours;
  const inOrder = state.points.filter(runs).sort((one, other) => sweep.front[other] - sweep.front[one] || one - other);
  const dots = inOrder.map((point) => ({ point, fill_color: palette[codes[point]], size: sweep.front[point] ? 11 : 7 }));
  const lineColour = (point) => (varying.includes(colouring()) && colouring() !== axisX() ? palette[codes[point]] : "#aab1bc");
  const lines = curves().map((points) => ({ points, line_color: lineColour(points[0]) }));
  scatter.draw({ x: axisX(), y: axisY() }, dots, lines);
  scatter.mark(state.open);
  const key = (text, code) => element("span", {}, element("i", { className: "key dot", style: `background: ${palette[code]}` }), text);
  const keys = texts.flatMap((text, code) => (text ? [key(colouring() === front ? text : `${colouring().heading} ${text}`, code)] : []));
  byId("sweep-legend").replaceChildren(...keys, element("span", {}, `${colouring() === front ? "" : "Large dots are on the Pareto front. "}\u00d73 marks three points at one spot.`));
}

/** Along a setting that is a number, the points that differ in nothing else make a line. */
function curves() {
  const along = axisX();
  if (!settings.includes(along) || along.names) return [];
  const groups = new Map();
  for (const point of state.points) {
    const others = settings.map((setting) => (setting === along ? "" : setting.coded.codes[point])).join();
    if (!groups.has(others)) groups.set(others, []);
    groups.get(others).push(point);
  }
  if (groups.size > MAX_LINES) return [];
  return [...groups.values()].map((points) => points.sort((one, other) => along.place(one) - along.place(other)));
}

function sortedPoints() {
  const { sortBy, descending } = state;
  const last = (point) => Number(sortBy.place(point) === null);
  const order = (one, other) => (descending ? -1 : 1) * (sortBy.place(one) - sortBy.place(other));
  return [...state.points].sort((one, other) => last(one) - last(other) || order(one, other) || sweep.front[other] - sweep.front[one]);
}

/** Replaces an element's children. If one of them had the focus, the new one with the same id gets it. */
function replaceKeepingFocus(parent, ...children) {
  const focusedId = parent.contains(document.activeElement) && document.activeElement.id;
  parent.replaceChildren(...children);
  if (focusedId) byId(focusedId)?.focus({ preventScroll: true });
}

function drawTable() {
  const isShown = ({ name, place }) => ["fps", "latency_ms", "memory_bytes"].includes(name) || allPoints.some(place);
  const columns = [...settings, ...figures.filter(isShown), bottleneck];
  const { sortBy, descending } = state;
  const points = sortedPoints();
  const className = (column) => (column.names ? "" : "n");
  const heading = (column, index) => {
    const onclick = () => {
      Object.assign(state, { sortBy: column, descending: column === sortBy ? !descending : column.name === "fps" });
      drawTable();
    };
    const arrow = column === sortBy ? (descending ? " ↓" : " ↑") : "";
    return element("th", { className: className(column) }, element("button", { type: "button", id: `sort-${index}`, className: "link", onclick }, column.heading + arrow));
  };
  const row = (point) => {
    const text = (column) => (column === bottleneck && !runs(point) ? textOf(sweep.status, point).replace("_", " ") : column.text(point));
    const onclick = () => openPoint(point, [], true);
    return element(
      "tr",
      { id: `row-${point}`, className: point === state.open ? "chosen" : "", tabIndex: 0, onclick, onkeydown: pressInRow },
      element("td", { className: "front" }, sweep.front[point] ? "●" : ""),
      ...columns.map((column) => element("td", { className: className(column) }, text(column))),
    );
  };
  replaceKeepingFocus(byId("rows"), element("tr", {}, element("th", {}, "Pareto front"), ...columns.map(heading)), ...points.slice(0, state.rows).map(row));
  byId("more-rows").hidden = state.rows >= points.length;
  byId("row-count").textContent = points.length
    ? `${number(Math.min(state.rows, points.length), 0)} of ${number(points.length, 0)} points`
    : "No point passes these filters.";
}

/** Enter or the space bar opens a row, and the up and down arrows move between rows. */
function pressInRow(event) {
  const row = event.currentTarget;
  const next = { ArrowUp: row.previousElementSibling, ArrowDown: row.nextElementSibling }[event.key];
  if (next) next.focus();
  else if (event.key === "Enter" || event.key === " ") row.click();
  else return;
  event.preventDefault();
}

/** `neighbours` are all the points at its spot in the chart. */
function openPoint(point, neighbours = [], reveal = false) {
  state.open = point;
  const table = (caption, columns) => {
    const rows = columns.map((column) => element("tr", {}, element("th", {}, column.heading), element("td", {}, column.text(point))));
    return element("table", {}, element("caption", {}, caption), ...rows);
  };
  const place = neighbours.indexOf(point);
  const next = element("button", { type: "button", id: "next-point", className: "link", onclick: () => openPoint(neighbours[(place + 1) % neighbours.length], neighbours) }, "Next");
  replaceKeepingFocus(
    byId("point"),
    neighbours.length > 1 ? element("p", { className: "muted" }, `${place + 1} of ${number(neighbours.length, 0)} points at this spot. `, next) : "",
    table("Settings", settings),
    runs(point)
      ? table(sweep.front[point] ? "Figures, on the Pareto front" : "Figures", [...figures, bottleneck])
      : element("p", { className: "note" }, textOf(sweep.reason, point)),
    sweep.unsettled.includes(point) ? element("p", { className: "note" }, "These figures have not settled: a longer run may give others.") : "",
  );
  const broadFirst = [...sweep.settings].sort((one, other) => one.rank - other.rank);
  const pieces = [...sweep.command, ...broadFirst.map((each) => each.options[each.codes[point]])];
  byId("point-command").replaceChildren(...pieces.flatMap((piece) => [" ", element("span", {}, piece)]).slice(1));
  scatter.mark(point);
  drawTable();
  if (reveal) byId("point").parentElement.scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function hoverPoint(event) {
  const [point, ...neighbours] = scatter.under(event);
  if (point === undefined) return showTip(event);
  const shown = new Set([axisY(), axisX(), ...["fps", "latency_ms", "memory_bytes"].map(figureNamed)]);
  const lines = figures.filter((figure) => shown.has(figure)).map((figure) => `${figure.label}: ${figure.text(point)}`);
  showTip(event, settingsText(point), ...lines, neighbours.length ? `and ${number(neighbours.length, 0)} more at this spot` : "");
}

watchPointer(byId("sweep-plot"), hoverPoint, (event) => {
  const points = scatter.under(event);
  if (points.length) openPoint(points[0], points);
});
const picks = [...document.querySelectorAll("[data-point]")];
for (const button of picks) button.onclick = () => openPoint(Number(button.dataset.point), [], true);
byId("front-only").onchange = filter;
zoomOfChart.set(byId("sweep-plot"), (factor) => scatter.zoom(factor));
byId("sweep-zoom-in").onclick = () => scatter.zoom(0.5);
byId("sweep-zoom-out").onclick = () => scatter.zoom(2);
byId("reset-zoom").onclick = () => scatter.resetZoom();
byId("more-rows").onclick = () => {
  state.rows *= 4;
  drawTable();
};
state.sortBy = figureNamed("fps");
drawChart();
openPoint(Number(picks[0]?.dataset.point ?? 0));
