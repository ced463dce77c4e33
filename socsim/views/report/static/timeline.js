// The timeline's controls, its tooltips, and the table of the frame that is followed.
"use strict";

let run = new Run(readData("timeline-data"));
const gantt = new Gantt(run, byId("gantt"));
const MAX_STEPS_LISTED = 300;

/** The length of the first view. A narrow chart shows less time. */
const openingMs = () => run.openingMs * Math.min(1, Math.max(0.4, gantt.view.widthPx / 900));

/** Puts another run in the chart. The view and the followed frame stay. */
function showRun(data) {
  const counter = run.counters[byId("follow-graph").selectedIndex];
  run = new Run(data);
  gantt.load(run);
  fillControls();
  const frame = byId("follow-frame").valueAsNumber;
  if (run.counters.includes(counter) && !Number.isNaN(frame)) listSteps(counter, frame);
  else stopFollowing();
}

function fillControls() {
  byId("show-steady").disabled = run.steadyMs >= run.endMs;
  byId("follow-graph").replaceChildren(...run.counters.map((counter) => element("option", {}, counter)));
  byId("follow-graph").hidden = run.counters.length < 2;
}

function hoverTimeline(event, chart = gantt) {
  const { run } = chart;
  const { row, timeMs, execution } = chart.under(event);
  const when = `at ${number(timeMs)} ms`;
  if (execution) {
    const { task, startMs, endMs } = execution;
    showTip(
      event,
      `${task.name}, ${run.frameName(execution)}`,
      `${duration(endMs - startMs)} on ${task.target.name}, from ${number(startMs)} to ${number(endMs)} ms`,
      explain(run, execution, (other) => executionName(run, other, execution)).join(""),
    );
  } else if (row?.pool) {
    showTip(event, row.pool.name, `${row.pool.inUse.at(timeMs)} of ${row.pool.buffers} buffers in use ${when}`);
  } else if (row?.kind === "ddr") {
    const [read, total] = [run.ddr.read.at(timeMs), run.ddr.total.at(timeMs)];
    showTip(event, `DDR ${when}`, `${number(read, 0)} MB/s read, ${number(total - read, 0)} MB/s written`);
  } else {
    showTip(event);
  }
}

function follow(counter, frame, chosen = null) {
  const steps = listSteps(counter, frame, chosen);
  if (steps.length) bringIntoView(...extentMs(steps), chosen);
}

/** Marks a frame's executions in the chart, lists them under it, and returns them. */
function listSteps(counter, frame, chosen = null) {
  const steps = frame < 0 && chosen ? [chosen] : run.frame(counter, frame);
  byId("follow-graph").selectedIndex = run.counters.indexOf(counter);
  byId("follow-frame").value = frame < 0 ? "" : frame;
  byId("follow-clear").disabled = false;
  gantt.follow(steps);
  if (!steps.length) {
    byId("followed").replaceChildren(element("p", { className: "note" }, `The chart has no frame ${frame}.`));
    return steps;
  }
  const nodes = steps.filter((step) => step.task.role === "node");
  const timed = nodes.length ? nodes : steps;
  const [fromMs, toMs] = extentMs(timed);
  const [first, last] = [timed[0], timed.findLast((step) => step.endMs === toMs)].map((step) => step.task.name);
  const headings = ["Node", "Target", "Start (ms)", "Wait (ms)", "Time (ms)", "Why it started then"];
  const table = element(
    "table",
    { className: "worded" },
    element("tr", {}, ...headings.map((text) => element("th", { className: text.endsWith(")") ? "n" : "" }, text))),
    ...steps.slice(0, MAX_STEPS_LISTED).map((step) => stepRow(step, step === chosen)),
  );
  const rest = steps.length > MAX_STEPS_LISTED ? `And ${steps.length - MAX_STEPS_LISTED} more executions.` : "";
  const title = `Following ${run.frameName(steps[0])}: ${duration(toMs - fromMs)} from the start of '${first}' to the end of '${last}'`;
  const close = element("button", { type: "button", onclick: stopFollowing }, "Close");
  const box = element("div", { className: "scroll" }, table, rest);
  byId("followed").replaceChildren(element("header", {}, element("b", {}, title), close), box);
  const row = table.querySelector(".chosen");
  if (row) box.scrollTop = row.offsetTop + row.offsetHeight - box.clientHeight;
  return steps;
}

function extentMs(steps) {
  return [steps[0].startMs, steps.reduce((latest, step) => Math.max(latest, step.endMs), 0)];
}

/** Moves the view only if the frame is outside it, or too small to see. */
function bringIntoView(fromMs, toMs, chosen) {
  const [view, lengthMs] = [gantt.view, toMs - fromMs];
  const inView = chosen ? chosen.endMs > view.fromMs && chosen.startMs < view.toMs : fromMs >= view.fromMs && toMs <= view.toMs;
  if (!inView || lengthMs < 20 * view.msPerPx) gantt.show(fromMs - lengthMs / 2, toMs + lengthMs / 2);
}

function stepRow(step, isChosen) {
  const link = (other) => {
    if (other.task.role === "setup") return executionName(run, other, other);
    const onclick = () => {
      follow(other.counter, other.frame, other);
      byId("followed").querySelector("header button")?.focus({ preventScroll: true });
    };
    return element("button", { type: "button", className: "link", onclick }, executionName(run, other, step));
  };
  const timesMs = [step.startMs, step.startMs - step.readyMs, step.endMs - step.startMs];
  return element(
    "tr",
    { className: isChosen ? "chosen" : "" },
    element("th", {}, step.task.name),
    element("td", {}, step.task.target.name),
    ...timesMs.map((timeMs) => element("td", { className: "n" }, number(timeMs))),
    element("td", { className: "prose" }, ...explain(run, step, link)),
  );
}

function stopFollowing() {
  gantt.follow([]);
  byId("follow-frame").value = "";
  byId("follow-clear").disabled = true;
  byId("followed").replaceChildren();
}

function followTyped() {
  const frame = byId("follow-frame").valueAsNumber;
  if (Number.isNaN(frame)) stopFollowing();
  else follow(run.counters[byId("follow-graph").selectedIndex], frame);
}

function zoom(factor) {
  const { fromMs, toMs } = gantt.view;
  const [middleMs, halfMs] = [(fromMs + toMs) / 2, ((toMs - fromMs) / 2) * factor];
  gantt.show(middleMs - halfMs, middleMs + halfMs);
}

watchPointer(byId("gantt-plot"), hoverTimeline, (event) => {
  const { execution } = gantt.under(event);
  if (execution && execution.task.role !== "setup") follow(execution.counter, execution.frame, execution);
  else stopFollowing();
});
zoomOfChart.set(byId("gantt-plot"), zoom);
byId("gantt-plot").onkeydown = (event) => {
  const { fromMs, toMs } = gantt.view;
  const shiftMs = ({ ArrowLeft: -0.2, ArrowRight: 0.2 }[event.key] ?? 0) * (toMs - fromMs);
  if (shiftMs && !event.altKey) gantt.show(fromMs + shiftMs, toMs + shiftMs);
};
byId("zoom-in").onclick = () => zoom(0.5);
byId("zoom-out").onclick = () => zoom(2);
byId("show-start").onclick = () => gantt.show(0, openingMs());
byId("show-steady").onclick = () => gantt.show(run.steadyMs, run.steadyMs + openingMs());
byId("show-all").onclick = () => gantt.show(0, gantt.endMs);
byId("follow-graph").onchange = byId("follow-frame").oninput = followTyped;
byId("follow-clear").onclick = stopFollowing;
addEventListener("keydown", (event) => event.key === "Escape" && stopFollowing());
gantt.onView = ({ fromMs, toMs }) => {
  const digits = Math.min(Math.max(2 - Math.floor(Math.log10(toMs - fromMs)), 0), 6);
  byId("view-range").value = `${number(fromMs, digits)} to ${number(toMs, digits)} ms`;
};
fillControls();
gantt.show(0, openingMs());
