"""Write deepstream_memory.md: the peak memory of deepstream_cars, against the length of the run.

Run it from the project's root: python -m reports.deepstream_memory
"""

import resource
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import socsim

MINUTES = (2, 10, 60)
FPS = 30


def measure(minutes: int) -> tuple[int, float, int]:
    """Peak memory, CPU time, and the objects that one classifier followed to their end."""
    start_s = time.process_time()
    summary = socsim.simulate("deepstream_cars", frames=minutes * 60 * FPS).summary()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak, time.process_time() - start_s, summary["deepstream"]["labels"]["type"]["objects"]


def main() -> None:
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as fresh:
        measured = list(fresh.map(measure, MINUTES))
    rows = "\n".join(
        f"| {minutes} | {objects:,} | {peak / measured[0][0]:.2f} | {seconds / measured[0][1]:.1f} | "
        f"{60 * minutes / seconds:.0f} |"
        for minutes, (peak, seconds, objects) in zip(MINUTES, measured, strict=True)
    )
    Path(__file__).with_suffix(".md").write_text(f"""# Memory of a long DeepStream run

`deepstream_cars`: 4 streams at {FPS} fps, with three classifiers. Each run is a fresh process, and its memory is that
process's peak resident size. Memory and CPU time are ratios to the first row.
Regenerate with `python -m reports.deepstream_memory`.

| minutes of video | cars | peak memory | CPU time | times faster than real time |
|--:|--:|--:|--:|--:|
{rows}

Executions and boxes are kept only for the first part of a run. Memory still grows slowly, because each delivered
picture keeps its times for exact percentiles, and each stretch of the run keeps its totals.
""")


if __name__ == "__main__":
    main()
