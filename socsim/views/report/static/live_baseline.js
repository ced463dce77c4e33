// The baseline's schedule, under the present one and on the same time axis.
"use strict";

let baselineGantt = null;

/** `data` is the baseline's timeline, or null if none is pinned. */
function showBaseline(data) {
  const place = byId("baseline-timeline");
  place.hidden = !data;
  // Low rows let both schedules fit on one screen.
  gantt.isCompact = Boolean(data);
  const followed = gantt.followed;
  gantt.load(run);
  gantt.follow(followed);
  if (!data) return;
  const baseline = new Run({ ...data, pools: [] });
  if (!baselineGantt) {
    const plot = element("div", { id: "baseline-plot" });
    const chart = element("div", { className: "gantt" }, element("div", { className: "gantt-labels" }), plot);
    place.append(element("h3", {}, "The baseline"), chart);
    baselineGantt = new Gantt(baseline, chart);
    baselineGantt.isCompact = true;
    moveTogether(gantt.range, baselineGantt.range);
    moveTogether(baselineGantt.range, gantt.range);
    watchPointer(plot, (event) => hoverTimeline(event, baselineGantt), () => {});
  }
  baselineGantt.load(baseline);
}

/** Bokeh lets a range belong to one chart only, so each chart's range follows the other's. */
function moveTogether(leader, follower) {
  const copy = () => follower.setv({ start: leader.start, end: leader.end, bounds: leader.bounds });
  leader.change.connect(copy);
  copy();
}

/** The time axis is as long as the longer run. The view stays where it is, if it can. */
function fitTimeAxis() {
  const hasBaseline = baselineGantt && !byId("baseline-timeline").hidden;
  gantt.endMs = Math.max(run.endMs, hasBaseline ? baselineGantt.run.endMs : 0);
}
