"use strict";

const AXIS_PX = 24;
const MANY_TARGETS = 12;
const ROOMY_PX = { target: 44, ddr: 84, pool: 24, bar: 24 };
const COMPACT_PX = { target: 32, ddr: 64, pool: 19, bar: 16 };
const BAR_TOP_PX = 3;
const GREY = "#b4bcc8";
const WAIT_LINES = 4;
const CHARACTER_PX = 6.4;
const PAUSE_STYLE = { fill_color: "white", line_color: null, hatch_pattern: "/", hatch_color: "#9aa2ae", hatch_scale: 7, hatch_weight: 0.8 };
const MIN_PX_EACH = 4; // a row with fewer pixels for each execution shows its load instead
const QUEUED_AHEAD = 32; // executions that start after the view, but may be waiting within it

/** A Chinese, Japanese or Korean letter is about twice as wide as a Latin one. */
const widthInLetters = (text) => text.length + (text.match(/[\u2e80-\ud7af]/g)?.length ?? 0);

/**
 * Targets, DDR and buffer pools as rows on one time axis. The vertical unit is the pixel.
 *
 * Bokeh is given only what is in view, and no more of it than the pixels can show. So the cost of a redraw
 * depends on the chart's size, not on the run's length.
 */
class Gantt {
  /** `chart` holds a place for the labels and one for the plot. */
  constructor(run, chart) {
    const range = new Bokeh.Range1d({ start: 0, end: run.endMs, bounds: [0, run.endMs], min_interval: 1e-5 });
    const [labels, container] = chart.children;
    Object.assign(this, { labels, container, range, onView: () => {} });
    this.makePlot();
    this.load(run);
    this.shown = showPlot(this.plot, container);
    range.change.connect(() => this.redrawSoon());
    new ResizeObserver(() => this.redrawSoon()).observe(container);
  }

  /** Draws another run in the same view. */
  load(run) {
    Object.assign(this, { run, followed: [] });
    this.heightsPx = this.isCompact || run.targets.length > MANY_TARGETS ? COMPACT_PX : ROOMY_PX;
    let topPx = 0;
    this.rows = [
      ...run.targets.map((target) => ({ kind: "target", target })),
      { kind: "ddr" },
      ...run.pools.map((pool) => ({ kind: "pool", pool })),
    ].map((row) => ({ ...row, top: topPx, bottom: (topPx += this.heightsPx[row.kind]) }));
    this.tops = new Map(this.rows.map((row) => [row.target, row.top]));
    const { total, usableMbS } = run.ddr;
    this.ddrScale = usableMbS && usableMbS < 2 * total.peak ? usableMbS : total.peak;
    const axisLabel = element("div", { style: `height: ${AXIS_PX}px` }, element("small", {}, "time (ms)"));
    this.labels.replaceChildren(axisLabel, ...this.rows.map((row) => this.label(row)));
    this.plot.y_range.start = topPx;
    this.plot.height = topPx + 2 * AXIS_PX;
    fill(this.rules, this.rows.map((row) => ({ y: row.bottom })));
    this.redrawSoon();
  }

  label({ kind, target, pool }) {
    const nodes = new Set(this.run.tasks.filter((task) => target && [task.target, task.thread].includes(target) && task.role !== "setup").map((task) => task.name));
    const [name, figure, below] = target
      ? [target.name, `${number(100 * target.load, 0)}%`, [...nodes].join(", ")]
      : pool
        ? [pool.name, `of ${pool.buffers}`, ""]
        : ["DDR", "", this.ddrScale ? `0 to ${number(this.ddrScale, 0)} MB/s` : "no traffic"];
    const heading = element("span", {}, element("b", {}, name), element("i", {}, figure));
    const properties = { className: kind, title: `${name}\n${below}`, style: `height: ${this.heightsPx[kind]}px` };
    return element("div", properties, heading, element("small", {}, below));
  }

  makePlot() {
    const plot = makePlot(this.container, "width", {
      x_range: this.range,
      y_range: new Bokeh.Range1d({ start: 1, end: 0 }),
      y_axis_type: null,
      min_border_top: AXIS_PX,
      min_border_bottom: AXIS_PX,
      min_border_left: 0,
      min_border_right: 0,
    });
    const [axis] = plot.xaxes;
    axis.formatter = new Bokeh.NumeralTickFormatter({ format: "0,0.[000000]" });
    axis.ticker.desired_num_ticks = Math.max(3, Math.round(this.container.clientWidth / 130));
    plot.add_layout(styleAxis(new Bokeh.LinearAxis({ formatter: axis.formatter, ticker: axis.ticker })), "above");
    this.rules = addLayer(plot, Bokeh.HSpan, ["y"], { line_color: colour("rule") });
    const bar = ["left", "right", "top", "bottom", "fill_color", "fill_alpha", "line_color", "line_alpha"];
    const font = { text_font: pageStyle.fontFamily, text_font_size: "11px", text_color: colour("ink") };
    this.layers = {
      areas: addLayer(plot, Bokeh.Patches, ["xs", "ys", "fill_color"], { line_color: null }),
      bars: addLayer(plot, Bokeh.Quad, bar),
      pauses: addLayer(plot, Bokeh.Quad, ["left", "right", "top", "bottom", "fill_alpha", "hatch_alpha"], PAUSE_STYLE),
      lines: addLayer(plot, Bokeh.Segment, ["x0", "x1", "y0", "y1", "line_color", "line_alpha", "line_width"]),
      texts: addLayer(plot, Bokeh.Text, ["x", "y", "text", "text_alpha"], { text_align: "center", text_baseline: "middle", ...font }),
      drops: addLayer(plot, Bokeh.Scatter, ["x", "y"], { marker: "x", size: 7, line_width: 1.5, line_color: colour("alert") }),
    };
    this.plot = plot;
  }

  get view() {
    const [fromMs, toMs, widthPx] = [this.range.start, this.range.end, this.container.clientWidth || 1];
    return { fromMs, toMs, widthPx, msPerPx: (toMs - fromMs) / widthPx };
  }

  /** The end of the time axis. It is past the run's end if a longer run shares the axis. */
  get endMs() {
    return this.range.bounds[1];
  }

  set endMs(endMs) {
    this.range.bounds = [0, endMs];
    this.show(this.range.start, this.range.end);
  }

  /** Keeps the length where it can, and stays inside the time axis. */
  show(fromMs, toMs) {
    const lengthMs = Math.min(Math.max(toMs - fromMs, this.range.min_interval), this.endMs);
    const start = Math.min(Math.max(fromMs, 0), this.endMs - lengthMs);
    this.range.setv({ start, end: start + lengthMs });
  }

  follow(executions) {
    this.followed = executions;
    this.redrawSoon();
  }

  /** The row and time under the pointer, and the execution if there is one. */
  under({ clientX, clientY }) {
    const [box, { fromMs, msPerPx }] = [this.container.getBoundingClientRect(), this.view];
    const [timeMs, y] = [fromMs + (clientX - box.left) * msPerPx, clientY - box.top - AXIS_PX];
    const row = this.rows.find((each) => each.top <= y && y < each.bottom);
    return { row, timeMs, execution: row?.target && this.run.near(row.target, timeMs, 4 * msPerPx) };
  }

  redrawSoon = coalesced(() => this.redraw());

  redraw() {
    const view = this.view;
    this.drawn = Object.fromEntries(Object.keys(this.layers).map((name) => [name, []]));
    for (const row of view.fromMs < this.run.endMs ? this.rows : []) {
      if (row.target) this.drawTarget(row, view);
      else if (row.pool) this.drawStack(row, view, row.pool.buffers, { "in-use": row.pool.inUse, "none-free": row.pool.noneFree });
      else this.drawStack(row, view, this.ddrScale, { write: this.run.ddr.total, accent: this.run.ddr.read });
    }
    this.drawFollowed(view);
    for (const [name, source] of Object.entries(this.layers)) fill(source, this.drawn[name]);
    this.onView(view);
  }

  drawTarget(row, view) {
    const { target } = row;
    const [first, last] = this.run.between(target, view.fromMs, view.toMs);
    if ((last - first) * MIN_PX_EACH > view.widthPx) {
      this.drawArea(row, target.busy.binned(view, view.widthPx / 8), 1, GREY);
    } else {
      const opacity = this.followed.length ? 0.3 : 1;
      const others = (ahead) => target.executions.slice(first, last + ahead).filter((each) => !this.followed.includes(each));
      for (const execution of others(0)) this.drawBar(execution, view, opacity);
      this.drawWaits(others(QUEUED_AHEAD), view, opacity);
    }
    const { dropsMs } = target;
    const nextDrop = (timeMs) => dropsMs[firstWhere(dropsMs.length, (index) => dropsMs[index] >= timeMs)];
    for (let x = nextDrop(view.fromMs); x <= view.toMs; x = nextDrop(x + 7 * view.msPerPx)) {
      this.drawn.drops.push({ x, y: row.bottom - 8 });
    }
  }

  drawBar(execution, { fromMs, toMs, msPerPx }, opacity, outline = null) {
    const { task, frame } = execution;
    const isSetup = task.role === "setup" || frame < 0; // so it has no frame to show
    const left = Math.max(execution.startMs, fromMs - msPerPx);
    const right = Math.min(Math.max(execution.endMs, execution.startMs + msPerPx), toMs + msPerPx);
    if (right <= left) return;
    const [top, widthPx] = [this.tops.get(execution.heldThread ?? task.target) + BAR_TOP_PX, (right - left) / msPerPx];
    this.drawn.bars.push({
      left,
      right,
      top,
      bottom: top + this.heightsPx.bar,
      fill_color: isSetup ? GREY : this.run.colours[frame % this.run.colours.length],
      fill_alpha: opacity * (task.idle || execution.heldThread ? 0.35 : 1),
      line_color: outline ?? colour("ink"),
      line_alpha: outline ? 1 : widthPx > 8 ? opacity * 0.25 : 0,
    });
    if (execution.pausesMs) this.drawPauses(execution.pausesMs, { left, right, top: top + 1, bottom: top + this.heightsPx.bar - 1 }, widthPx, opacity);
    const text = (isSetup ? [task.name] : [`${task.name} ${frame}`, `${frame}`]).find((each) => widthInLetters(each) * CHARACTER_PX + 4 < widthPx);
    if (text) {
      const centre = { x: (left + right) / 2, y: top + this.heightsPx.bar / 2 + 1 };
      this.drawn.texts.push({ ...centre, text: text.replace(/\s/g, " "), text_alpha: Math.max(opacity, 0.45) });
    }
  }

  /** Hatches a bar where it does not run. If the pauses are too dense for that, it fades by their share of its time. */
  drawPauses(pausesMs, bar, widthPx, opacity) {
    const pauses = pausesMs
      .map(([fromMs, toMs]) => ({ ...bar, left: Math.max(fromMs, bar.left), right: Math.min(toMs, bar.right), fill_alpha: 1, hatch_alpha: opacity }))
      .filter(({ left, right }) => left < right);
    const share = pauses.reduce((sum, { left, right }) => sum + right - left, 0) / (bar.right - bar.left);
    if (share * widthPx < 0.5) return;
    if (pauses.length * MIN_PX_EACH <= widthPx) this.drawn.pauses.push(...pauses);
    else this.drawn.pauses.push({ ...bar, fill_alpha: share, hatch_alpha: share * opacity });
  }

  /** A line under the bars, from when an execution was ready to its start. Overlapping ones are stacked. */
  drawWaits(executions, { fromMs, toMs }, opacity) {
    const busyUntil = new Map();
    for (const { task, readyMs, startMs, bufferMs, targetMs } of executions) {
      if (!(bufferMs || targetMs) || readyMs > toMs || startMs < fromMs) continue;
      if (!busyUntil.has(task.target)) busyUntil.set(task.target, Array(WAIT_LINES).fill(0));
      const untilMs = busyUntil.get(task.target);
      const line = untilMs.indexOf(untilMs.find((timeMs) => timeMs <= readyMs) ?? Math.min(...untilMs));
      untilMs[line] = startMs;
      const [y, queuedMs] = [this.tops.get(task.target) + BAR_TOP_PX + this.heightsPx.bar + 3 + 3 * line, startMs - targetMs];
      const style = { y0: y, y1: y, line_alpha: opacity, line_width: 1.6 };
      if (bufferMs) this.drawn.lines.push({ x0: queuedMs - bufferMs, x1: queuedMs, line_color: colour("alert"), ...style });
      if (targetMs) this.drawn.lines.push({ x0: queuedMs, x1: startMs, line_color: colour("waiting"), ...style });
    }
  }

  /** The followed frame stands out, and a line joins each step to whatever let it start. */
  drawFollowed(view) {
    const middle = ({ task }) => this.tops.get(task.target) + BAR_TOP_PX + this.heightsPx.bar / 2;
    this.drawWaits(this.followed, view, 1);
    for (const execution of this.followed) {
      this.drawBar(execution, view, 1, colour("ink"));
      const { cause } = execution;
      if (!cause) continue;
      const ends = { x0: cause.endMs, y0: middle(cause), x1: execution.startMs, y1: middle(execution) };
      this.drawn.lines.push({ ...ends, line_color: colour("ink"), line_alpha: 0.8, line_width: 1 });
    }
  }

  /** Draws each series over the one before. Where steps are narrower than pixels, all show their means. */
  drawStack(row, view, scale, seriesByColour) {
    const dense = Object.values(seriesByColour).some((series) => series.stepsIn(view) > view.widthPx / 3);
    for (const [name, series] of Object.entries(seriesByColour)) {
      this.drawArea(row, dense ? series.binned(view, view.widthPx / 8) : series.exact(view), scale, colour(name));
    }
  }

  drawArea({ top, bottom }, steps, scale, fill_color) {
    const y = (value) => bottom - (value / (scale || 1)) * (bottom - top - 5);
    const xs = [steps[0][0], ...steps.flatMap(([left, right]) => [left, right]), steps.at(-1)[1]];
    const ys = [bottom, ...steps.flatMap(([, , value]) => [y(value), y(value)]), bottom];
    this.drawn.areas.push({ xs, ys, fill_color });
  }
}
