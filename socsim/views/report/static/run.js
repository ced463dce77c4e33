"use strict";

/** The run's executions, in the order of their ends, and ways to find them. Times are in milliseconds. */
class Run {
  constructor(data) {
    this.colours = data.colours;
    this.endMs = data.end_ns * MS_PER_NS;
    this.openingMs = data.opening_ns * MS_PER_NS;
    this.steadyMs = data.steady_ns * MS_PER_NS;
    this.targets = data.targets.map((target) => ({ ...target, executions: [] }));
    this.tasks = data.tasks.map((task) => ({ ...task, target: this.targets[task.target], thread: this.targets[task.thread] }));
    this.counters = data.counters; // each counts its own frames: a graph, or a separate part of a pipeline
    this.executions = [];
    this.unpack(data.executions, data.reasons);
    this.addPauses(data.pauses);
    for (const target of this.targets) {
      const timesMs = [0, ...target.executions.flatMap((each) => [each.startMs, each.endMs]), this.endMs];
      const loads = [0, ...target.executions.flatMap((each) => [each.task.idle === "sleep" ? 0 : 1, 0])];
      target.busy = new Series(timesMs, loads);
      target.dropsMs = data.drops
        .filter((drop) => this.tasks[drop.task].target === target)
        .flatMap((drop) => drop.times_ns.map((timeNs) => timeNs * MS_PER_NS))
        .sort((one, other) => one - other);
    }
    const { read, total, usable_mb_s } = data.ddr;
    this.ddr = { read: Series.unpack(read), total: Series.unpack(total), usableMbS: usable_mb_s };
    this.pools = data.pools.map(({ name, buffers, in_use }) => {
      const inUse = Series.unpack(in_use);
      return { name, buffers, inUse, noneFree: inUse.map((count) => (count >= buffers ? buffers : 0)) };
    });
  }

  unpack(columns, reasons) {
    let endNs = 0;
    columns.task.forEach((task, row) => {
      endNs += columns.end_step_ns[row];
      const startNs = endNs - columns.duration_ns[row];
      const [waitNs, bufferNs, messageNs] = [columns.wait_ns[row], columns.blocked_ns[row], columns.message_ns[row]];
      const execution = {
        task: this.tasks[task],
        frame: columns.frame[row],
        counter: this.counters[columns.counter[row]],
        readyMs: (startNs - waitNs) * MS_PER_NS,
        startMs: startNs * MS_PER_NS,
        endMs: endNs * MS_PER_NS,
        bufferMs: bufferNs * MS_PER_NS,
        messageMs: messageNs * MS_PER_NS,
        targetMs: Math.max(waitNs - bufferNs - messageNs, 0) * MS_PER_NS,
        reason: reasons[columns.reason[row]],
        cause: this.executions[row - columns.cause_back[row]],
      };
      this.executions.push(execution);
      execution.task.target.executions.push(execution);
      const { thread } = execution.task; // it is blocked meanwhile, and its row shows the work too
      thread?.executions.push({ ...execution, heldThread: thread, bufferMs: 0, targetMs: 0 });
    });
  }

  /** Gives each execution that was preempted, or waited for its engine, its `pausesMs` as [from, to]. */
  addPauses({ row, after_start_ns, duration_ns }) {
    row.forEach((own, index) => {
      const execution = this.executions[own];
      const fromMs = execution.startMs + after_start_ns[index] * MS_PER_NS;
      (execution.pausesMs ??= []).push([fromMs, fromMs + duration_ns[index] * MS_PER_NS]);
    });
  }

  /** The index range of a target's executions that overlap a window. */
  between({ executions }, fromMs, toMs) {
    return [
      firstWhere(executions.length, (index) => executions[index].endMs >= fromMs),
      firstWhere(executions.length, (index) => executions[index].startMs > toMs),
    ];
  }

  /** The execution at a time, or else the nearest within `maxDistanceMs`. */
  near(target, timeMs, maxDistanceMs) {
    const distanceMs = (each) => Math.max(each.startMs - timeMs, timeMs - each.endMs);
    const close = target.executions.slice(...this.between(target, timeMs - maxDistanceMs, timeMs + maxDistanceMs));
    return close.reduce((best, each) => (distanceMs(each) < distanceMs(best) ? each : best), close[0]);
  }

  /** One frame's executions, in the order of their starts. */
  frame(counter, frame) {
    const own = this.executions.filter((each) => each.frame === frame && each.counter === counter && each.task.role !== "setup");
    return own.sort((one, other) => one.startMs - other.startMs);
  }

  frameName({ task, frame, counter }) {
    if (task.role === "setup") return "outside the frames";
    if (frame < 0) return "a frame that went no further";
    return this.counters.length > 1 ? `frame ${frame} of ${counter}` : `frame ${frame}`;
  }
}
