// What all the pages use. Text only ever enters the page as text nodes, never as HTML.
"use strict";

const byId = (id) => document.getElementById(id);
const readData = (id) => JSON.parse(byId(id).textContent);
const pageStyle = getComputedStyle(document.body);
const colours = {};
const colour = (name) => (colours[name] ??= pageStyle.getPropertyValue(`--${name}`).trim());

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const numberFormats = [];

function number(value, digits = 2) {
  // Halves go to the even digit, as they do in the figures that Python prints.
  const options = { minimumFractionDigits: digits, maximumFractionDigits: digits, roundingMode: "halfEven" };
  return (numberFormats[digits] ??= new Intl.NumberFormat("en-US", options)).format(value);
}

/** Returns a function that runs `action` once after the present script, however often it was called. */
function coalesced(action) {
  let isPending = false;
  return () => {
    if (isPending) return;
    isPending = true;
    queueMicrotask(() => {
      isPending = false;
      action();
    });
  };
}

/** Shows a tooltip beside the pointer. With no title, hides it. */
function showTip(event, title, ...lines) {
  const tip = byId("tip");
  tip.hidden = title === undefined;
  if (tip.hidden) return;
  tip.replaceChildren(element("b", {}, title), ...lines.map((line) => element("div", {}, line)));
  const { clientWidth, clientHeight } = document.documentElement;
  const fitsBelow = event.clientY + 18 + tip.offsetHeight < clientHeight;
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 14, clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${event.clientY + (fitsBelow ? 18 : -12 - tip.offsetHeight)}px`;
}

/** A Bokeh figure in the page's style, which pans and zooms along `dimensions`. */
function makePlot(container, dimensions, options) {
  const pan = new Bokeh.PanTool({ dimensions });
  const zoom = new Bokeh.WheelZoomTool({ dimensions, maintain_focus: false, speed: 1 / 400 });
  const plot = Bokeh.Plotting.figure({
    tools: [pan, zoom],
    toolbar_location: null,
    sizing_mode: "stretch_width",
    outline_line_color: null,
    lod_threshold: null,
    ...options,
  });
  plot.toolbar.active_scroll = zoom;
  for (const grid of [...plot.xgrid, ...plot.ygrid]) grid.grid_line_color = "#e9ecf0";
  for (const axis of [...plot.xaxes, ...plot.yaxes]) styleAxis(axis);

  // The wheel scrolls the page, and zooms only with Ctrl. A pinch on a touchpad comes as a wheel event with Ctrl.
  const keepFromChart = (event) => event.ctrlKey || event.metaKey || event.stopPropagation();
  container.addEventListener("wheel", keepFromChart, { capture: true, passive: true });
  return plot;
}

async function showPlot(plot, container) {
  const view = await Bokeh.Plotting.show(plot, container);
  // A finger that moves up or down scrolls the page, as the chart may fill a phone's screen.
  view.canvas.events_el.style.touchAction = "pan-y";
  return view;
}

function styleAxis(axis) {
  axis.setv({
    axis_line_color: "#b9c0ca",
    major_tick_line_color: "#b9c0ca",
    minor_tick_line_color: null,
    major_tick_in: 0,
    major_tick_out: 4,
    major_label_text_color: colour("muted"),
    major_label_text_font: pageStyle.fontFamily,
    major_label_text_font_size: "11px",
  });
  return axis;
}

/** Adds a glyph whose properties named in `columns` come from a new, empty source, and returns that source. */
function addLayer(plot, Glyph, columns, fixed = {}) {
  const source = new Bokeh.ColumnDataSource({ data: Object.fromEntries(columns.map((name) => [name, []])) });
  const fields = Object.fromEntries(columns.map((name) => [name, { field: name }]));
  plot.add_glyph(new Glyph({ ...fields, ...fixed }), source);
  return source;
}

/** Replaces a source's data with a list of records. */
function fill(source, records) {
  source.data = Object.fromEntries(source.columns().map((name) => [name, records.map((record) => record[name])]));
}

/** `hover` follows the pointer, and `click` comes only if the pointer was not dragged. */
function watchPointer(container, hover, click) {
  let pressed = null;
  container.addEventListener("pointerdown", (event) => (pressed = event));
  container.addEventListener("pointermove", (event) => (event.buttons ? showTip(event) : hover(event)));
  container.addEventListener("pointerleave", (event) => showTip(event));
  container.addEventListener("pointerup", (event) => {
    if (pressed && Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) < 5) click(event);
    pressed = null;
  });
}

const ZOOM_KEYS = { "+": 0.5, "=": 0.5, "-": 2, "\u2212": 2 };
const zoomOfChart = new Map(); // for each chart's container, a function that multiplies the length in view

/** The keys + and - zoom the chart that fills most of the window. */
addEventListener("keydown", (event) => {
  const isTyping = event.target.matches?.("input:not([type=checkbox], [type=range]), select, textarea");
  if (!(event.key in ZOOM_KEYS) || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
  const visiblePx = (container) => {
    const { top, bottom } = container.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  const [container] = [...zoomOfChart.keys()].sort((one, other) => visiblePx(other) - visiblePx(one));
  if (container && visiblePx(container) > 0) zoomOfChart.get(container)(ZOOM_KEYS[event.key]);
});

addEventListener("scroll", (event) => showTip(event));

document.addEventListener("click", async ({ target: button }) => {
  if (!button.matches(".copy")) return;
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Press Ctrl+C"; // the browser refused, but the text is selected
  }
  setTimeout(() => (button.textContent = "Copy"), 2500);
});

/** Marks each table or picture that is wider than its box, so that the style sheet adds a hint to scroll. */
function markCutBoxes() {
  const boxes = [...document.querySelectorAll(".scroll")];
  const areCut = boxes.map((box) => box.scrollWidth > box.clientWidth + 1);
  boxes.forEach((box, index) => box.toggleAttribute("data-cut", areCut[index]));
}

let markTimer;

function markCutBoxesSoon() {
  markTimer ??= setTimeout(() => {
    markTimer = undefined;
    markCutBoxes();
  }, 200);
}

new ResizeObserver(markCutBoxesSoon).observe(document.body);
new MutationObserver(markCutBoxesSoon).observe(document.body, { childList: true, characterData: true, subtree: true });
