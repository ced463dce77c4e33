// Why an execution started when it did, in words.
"use strict";

const duration = (timeMs) => (timeMs < 0.1 && timeMs > 0 ? `${number(timeMs * 1000, 1)} µs` : `${number(timeMs)} ms`);

const IDLE_UNTIL = {
  source: "It holds its target until the source's next frame.",
  display: "It holds its target until the next vertical sync.",
  sleep: "It sleeps, and adds no load.",
};

/** Returns the pieces of a few sentences. `mention` turns another execution into text, or into a link. */
function explain(run, execution, mention) {
  const { task, reason, cause, bufferMs, targetMs, messageMs } = execution;
  const after = (words) => (cause ? [` ${words} `, mention(cause), " ended"] : []);
  const onTime = [execution.readyMs ? "It started when it was due" : "It started with the run"];
  const busy = () => {
    if (cause?.task.target === task.target) return [`${task.target.name} was busy`, ...after("until")];
    if (!cause) return ["Its thread was busy"];
    if (cause.endMs === execution.startMs) {
      const sharesThread = [cause.task.target, cause.task.thread].some((each) => each && [task.target, task.thread].includes(each));
      return [sharesThread ? "Its thread was busy" : `The core that serves ${task.target.name} was busy`, ...after("until")];
    }
    return ["It was ready", ...after("once"), `, but the core that serves ${task.target.name} was busy`];
  };
  const byKind = {
    input: cause ? ["It started once ", mention(cause), " ended"] : onTime,
    timer: ["It waited for a timer", ...after("after")],
    target: busy(),
    depth: cause ? ["Its frame could not start", ...after("until")] : onTime,
    buffers: cause ? [`No buffer of '${reason.name}' was free`, ...after("until")] : onTime,
    feedback: [`The delay '${reason.name}' was not ready`, ...after("until")],
    host: ["It waited for the host", ...after("until")],
  }[reason.kind] ?? [`It waited for ${`${reason.kind} ${reason.name}`.trim()}`, ...after("until")];
  const last = reason.awaited ? [`It waited for ${reason.awaited}`] : byKind;
  const waits = Object.entries({ "for a buffer": bufferMs, "for its target": targetMs, "for messages": messageMs })
    .filter(([, timeMs]) => timeMs)
    .map(([what, timeMs]) => `${duration(timeMs)} ${what}`);
  const pausedMs = (execution.pausesMs ?? []).reduce((sum, [fromMs, toMs]) => sum + toMs - fromMs, 0);
  return [
    ...last,
    ".",
    waits.length ? ` It waited ${waits.join(", ")}.` : "",
    pausedMs ? ` After its start, it was preempted or waited for its engine for ${duration(pausedMs)}.` : "",
    task.idle ? ` ${IDLE_UNTIL[task.idle]}` : "",
  ];
}

function executionName(run, execution, beside) {
  const sameFrame = beside && beside.frame === execution.frame && beside.counter === execution.counter;
  return `'${execution.task.name}'${sameFrame ? "" : ` (${run.frameName(execution)})`}`;
}
