"use strict";

const MAX_CLICK_DISTANCE_PX = 10;
const SAME_SPOT_PX = 5; // points that are closer than this share one dot
const PLOT_HEIGHT_PX = 420;
const RING_PX = 3;
const MAX_COUNT_LABELS = 150;
const MAX_TICKS = 10;
const MAX_LETTERS = 20;

/**
 * Points against any two axes. An axis has a `label` and gives each point's `place`; if it has `names`,
 * places are indices into them.
 */
class Scatter {
  constructor(container) {
    Object.assign(this, { container, drawn: [], spots: [], discs: [] });
    this.ranges = { x: new Bokeh.Range1d(), y: new Bokeh.Range1d() };
    const plot = makePlot(container, "both", { x_range: this.ranges.x, y_range: this.ranges.y, height: PLOT_HEIGHT_PX });
    this.axes = { x: [...plot.xaxes][0], y: [...plot.yaxes][0] };
    this.lines = addLayer(plot, Bokeh.MultiLine, ["xs", "ys", "line_color"], { line_alpha: 0.55, line_width: 1.3 });
    this.dots = addLayer(plot, Bokeh.Scatter, ["x", "y", "fill_color", "size"], { line_color: "white", line_width: 0.8 });
    const font = { text_font: pageStyle.fontFamily, text_font_size: "11px", text_color: colour("muted") };
    this.counts = addLayer(plot, Bokeh.Text, ["x", "y", "text", "x_offset"], { y_offset: -5, ...font });
    this.ring = addLayer(plot, Bokeh.Scatter, ["x", "y", "size"], { fill_color: null, line_color: colour("ink"), line_width: 1.6 });
    this.shown = showPlot(plot, container).then((view) => (this.view = view));
    for (const range of Object.values(this.ranges)) range.change.connect(() => this.groupSoon());
  }

  /** `dots` have a point, a colour and a size, and the most important come first. `lines` have points and a colour. */
  draw(along, dots, lines) {
    this.along = along;
    this.drawn = dots
      .map((dot) => ({ ...dot, x: along.x.place(dot.point), y: along.y.place(dot.point) }))
      .filter(({ x, y }) => x !== null && y !== null);
    const places = (points, axis) => points.map((point) => axis.place(point) ?? NaN);
    fill(this.lines, lines.map(({ points, line_color }) => ({ xs: places(points, along.x), ys: places(points, along.y), line_color })));
    this.resetZoom();
    this.groupSoon();
  }

  groupSoon = coalesced(() => this.group());

  /** Points at one spot share a dot with their count. It has a ring for each further colour, so no colour is hidden. */
  group() {
    const cell = (side, sidePx) => (SAME_SPOT_PX * (this.ranges[side].end - this.ranges[side].start)) / sidePx;
    const [cellX, cellY] = [cell("x", this.container.clientWidth || 1), cell("y", PLOT_HEIGHT_PX)];
    const spots = new Map();
    for (const dot of this.drawn) {
      const key = `${Math.round(dot.x / cellX)} ${Math.round(dot.y / cellY)}`;
      if (!spots.has(key)) spots.set(key, { x: dot.x, y: dot.y, points: [], discs: [] });
      const spot = spots.get(key);
      spot.points.push(dot.point);
      if (spot.discs.some((disc) => disc.fill_color === dot.fill_color)) continue;
      spot.size = spot.discs.length ? spot.size + 2 * RING_PX : dot.size;
      spot.discs.push({ ...dot, x: spot.x, y: spot.y, size: spot.size, spot });
    }
    this.spots = [...spots.values()];
    this.discs = this.spots.flatMap((spot) => spot.discs); // the topmost first
    fill(this.dots, [...this.discs].reverse());
    const inView = (spot) => ["x", "y"].every((side) => this.ranges[side].start <= spot[side] && spot[side] <= this.ranges[side].end);
    const shared = this.spots.filter((spot) => spot.points.length > 1 && inView(spot));
    const label = (spot) => ({ ...spot, text: `\u00d7${spot.points.length}`, x_offset: spot.size / 2 + 1 });
    fill(this.counts, shared.length > MAX_COUNT_LABELS ? [] : shared.map(label));
    this.mark(this.marked);
  }

  mark(point) {
    this.marked = point;
    const spots = this.spots.filter((spot) => spot.points.includes(point));
    fill(this.ring, spots.map((spot) => ({ ...spot, size: spot.size + 6 })));
  }

  /** Multiplies the lengths in view. The marked point stays where it is, or else the middle does. */
  zoom(factor) {
    for (const [side, range] of Object.entries(this.ranges)) {
      const [marked] = this.ring.data[side];
      const fixed = range.start <= marked && marked <= range.end ? marked : (range.start + range.end) / 2;
      range.setv({ start: fixed + (range.start - fixed) * factor, end: fixed + (range.end - fixed) * factor });
    }
  }

  resetZoom() {
    for (const side of ["x", "y"]) {
      const { label, names, whole } = this.along[side];
      const extreme = (pick) => this.drawn.reduce((found, dot) => pick(found, dot[side]), this.drawn[0]?.[side] ?? 0);
      const [low, high] = names ? [0, names.length - 1] : [extreme(Math.min), extreme(Math.max)];
      const margin = names ? 0.5 : Math.max(0.09 * (high - low), 0.02 * Math.abs(high)) || 1;
      this.ranges[side].setv({ start: low - margin, end: high + margin });
      const formatter = new Bokeh.NumeralTickFormatter({ format: "0,0.[000000]" });
      const widthPx = this.container.clientWidth;
      const ticks = names ? Math.min(names.length + 1, widthPx / 24) : Math.min(MAX_TICKS, widthPx / 90);
      const shortNames = names?.map((name) => (name.length > MAX_LETTERS ? `…${name.slice(1 - MAX_LETTERS)}` : name));
      const cramped = side === "x" && shortNames?.some((name) => 7 * name.length * names.length > widthPx);
      // Bokeh would read a label or an override that has dollar signs as TeX. These two ways stay text.
      if (names) formatter.doFormat = (places) => places.map((place) => shortNames[place] ?? "");
      this.axes[side].setv({
        axis_label: new Bokeh.PlainText({ text: label }),
        axis_label_text_font: pageStyle.fontFamily,
        axis_label_text_font_style: "normal",
        major_label_orientation: cramped ? Math.PI / 4 : 0,
        formatter,
      });
      this.axes[side].ticker.setv({ min_interval: names || whole ? 1 : 0, desired_num_ticks: Math.round(ticks) });
    }
  }

  /** The points of the dot that is seen under the pointer, or else of the nearest dot. The point that is seen comes first. */
  under({ clientX, clientY }) {
    if (!this.view) return [];
    const box = this.container.getBoundingClientRect();
    const xs = this.view.frame.x_scale.v_compute(this.discs.map((disc) => disc.x));
    const ys = this.view.frame.y_scale.v_compute(this.discs.map((disc) => disc.y));
    const gapsPx = this.discs.map(({ size }, index) => Math.max(Math.hypot(box.left + xs[index] - clientX, box.top + ys[index] - clientY) - size / 2, 0));
    const minGapPx = gapsPx.reduce((least, each) => Math.min(least, each), Infinity);
    if (minGapPx > MAX_CLICK_DISTANCE_PX) return [];
    const { point, spot } = this.discs[gapsPx.indexOf(minGapPx)];
    const seen = minGapPx ? spot.points[0] : point;
    return [seen, ...spot.points.filter((each) => each !== seen)];
  }
}
