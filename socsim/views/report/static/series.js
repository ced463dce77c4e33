"use strict";

const MS_PER_NS = 1e-6;

/** Binary search: the first of `count` indices for which `test` holds. It must hold for all later ones too. */
function firstWhere(count, test) {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** A step function: each value holds from its time to the next. There is one more time than there are values. */
class Series {
  constructor(timesMs, values) {
    this.timesMs = timesMs;
    this.values = values;
    this.peak = values.reduce((most, value) => Math.max(most, value), 0);
    this.integrals = new Float64Array(timesMs.length);
    values.forEach((value, step) => {
      this.integrals[step + 1] = this.integrals[step] + value * (timesMs[step + 1] - timesMs[step]);
    });
  }

  static unpack({ lengths_ns, values }) {
    let timeNs = 0;
    return new Series([0, ...lengths_ns.map((lengthNs) => (timeNs += lengthNs) * MS_PER_NS)], values);
  }

  map(change) {
    return new Series(this.timesMs, this.values.map(change));
  }

  stepAt(timeMs) {
    return firstWhere(this.values.length - 1, (step) => this.timesMs[step + 1] > timeMs);
  }

  at(timeMs) {
    return this.values[this.stepAt(timeMs)];
  }

  integralAt(timeMs) {
    const step = this.stepAt(timeMs);
    return this.integrals[step] + this.values[step] * (timeMs - this.timesMs[step]);
  }

  stepsIn({ fromMs, toMs }) {
    return this.stepAt(toMs) - this.stepAt(fromMs) + 1;
  }

  /** The steps in a view, as [from, to, value]. */
  exact({ fromMs, toMs }) {
    const steps = [];
    for (let step = this.stepAt(fromMs), last = this.stepAt(toMs); step <= last; step++) {
      steps.push([Math.max(this.timesMs[step], fromMs), Math.min(this.timesMs[step + 1], toMs), this.values[step]]);
    }
    return steps;
  }

  /** The means of about `count` bins. Their edges stay where they are as the view pans. */
  binned({ fromMs, toMs }, count) {
    const [binMs, steps] = [(toMs - fromMs) / count, []];
    for (let bin = Math.floor(fromMs / binMs); bin * binMs < toMs; bin++) {
      const [left, right] = [bin * binMs, Math.min((bin + 1) * binMs, this.timesMs.at(-1))];
      if (right > left) steps.push([left, right, (this.integralAt(right) - this.integralAt(left)) / (right - left)]);
    }
    return steps;
  }
}
