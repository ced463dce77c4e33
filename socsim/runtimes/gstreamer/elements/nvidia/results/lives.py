"""Each object's life as seen at the sink: when it was first labelled, or why it never was."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from socsim.runtimes.gstreamer.elements.nvidia.buffers import Frame, InputBuffer, ObjectRecord
from socsim.runtimes.gstreamer.elements.nvidia.history import History
from socsim.runtimes.gstreamer.elements.nvidia.properties import Secondary
from socsim.runtimes.gstreamer.elements.nvidia.setup import Setup

_GONE_FRAMES = 300  # an object that is not seen for this long has left
_CLEAN_UP_BUFFERS = 64


@dataclass
class LabelTotals:
    """The totals of one secondary over the whole run."""

    wanted: int = 0  # boxes that passed the filters
    hits: int = 0  # those of them that were not inferred again
    labelled: int = 0  # those of them that carried a label
    ages_ns: Counter[int] = field(default_factory=Counter)
    first_labels_ns: Counter[int] = field(default_factory=Counter)
    first_label_frames: int = 0
    # Objects by how they ended: labelled, not_inferred, below_threshold, too_late, or still in_view with no label.
    fates: Counter[str] = field(default_factory=Counter)


@dataclass(slots=True)
class _Life:
    first_frame: int
    born_ns: int
    last_frame: int
    labelled: set[str] = field(default_factory=set)  # the secondaries that have labelled it
    # For each secondary that operates on it and has not labelled it yet: its last inference, if any.
    waiting: dict[str, ObjectRecord | None] = field(default_factory=dict)


class Lives:
    def __init__(self, setup: Setup) -> None:
        self.periods_ns = [each.period_ns for each in setup.scene_sources]
        self.histories = {
            gie.name: History(gie.spec, setup.release)
            for gie in setup.gies
            if isinstance(gie.spec, Secondary)
        }  # for their filters
        self.totals = {gie.name: LabelTotals() for gie in setup.secondaries}
        self.lives: defaultdict[int, dict[int | None, _Life]] = defaultdict(dict)  # by source and object
        self.newest: dict[int, int] = {}  # each source's frame number

    def enter(self, buffer: InputBuffer) -> None:
        # A track file may end in the middle of a buffer, and its ids then start again.
        lives = {id(frame): self._see(frame, buffer) for frame in buffer.frames}
        for name, totals in self.totals.items():
            if name in buffer.visits:
                self._count(name, totals, buffer.visits[name].records, lives, buffer.left_ns)
        for frame in buffer.frames:
            if frame.last:
                self._retire(lives[id(frame)], frame.number + 1)
        if buffer.number % _CLEAN_UP_BUFFERS == 0:
            for source, own in self.lives.items():
                self._retire(own, self.newest[source] - _GONE_FRAMES)

    def close(self) -> None:
        for source, lives in self.lives.items():
            self._retire(lives, self.newest[source])
            for life in lives.values():
                for name in life.waiting:
                    self.totals[name].fates["in_view"] += 1
        self.lives.clear()

    def _see(self, frame: Frame, buffer: InputBuffer) -> dict[int | None, _Life]:
        lives = self.lives[frame.source]
        self.newest[frame.source] = frame.number
        for box in frame.scene:
            if life := lives.get(box.true_id):
                life.last_frame = frame.number
            elif box.true_id is not None:
                life = lives[box.true_id] = _Life(frame.number, frame.born_ns, frame.number)
                life.waiting = {
                    name: None
                    for name, each in self.histories.items()
                    if name in buffer.visits and each.operates_on(box)
                }
        if frame.last:
            self.lives[frame.source] = {}
        return lives

    def _count(
        self,
        name: str,
        totals: LabelTotals,
        records: list[ObjectRecord],
        lives: dict[int, dict[int | None, _Life]],
        now_ns: int,
    ) -> None:
        """Add one secondary's records to its totals.

        This sees every box of the run, so it counts in local variables.
        """
        wanted = hits = labelled = 0
        ages_ns = []
        frame = None
        for record in records:
            if record.frame is not frame:
                frame = record.frame
                number, period_ns, in_view = frame.number, self.periods_ns[frame.source], lives[id(frame)]
            label = record.label
            if label is not None:
                ages_ns.append(abs(number - label.frame) * period_ns)
            if record.passed:
                wanted += 1
                if record.batch is None:
                    hits += 1
                if label is not None:
                    labelled += 1
            life = in_view.get(record.box.true_id)
            if life is not None and name not in life.labelled:
                self._await_label(name, totals, record, life, now_ns)
        totals.wanted += wanted
        totals.hits += hits
        totals.labelled += labelled
        totals.ages_ns.update(ages_ns)

    def _await_label(
        self, name: str, totals: LabelTotals, record: ObjectRecord, life: _Life, now_ns: int
    ) -> None:
        frame, label = record.frame, record.label
        if label:
            life.labelled.add(name)
            life.waiting.pop(name, None)
            totals.fates["labelled"] += 1
            totals.first_labels_ns[now_ns - life.born_ns] += 1
            totals.first_label_frames += frame.number - life.first_frame
        elif record.batch is not None:
            life.waiting[name] = record
        elif self.histories[name].operates_on(record.box):
            life.waiting.setdefault(name, None)

    def _retire(self, lives: dict[int | None, _Life], before_frame: int) -> None:
        for true_id in [true_id for true_id, life in lives.items() if life.last_frame < before_frame]:
            for name, inferred in lives.pop(true_id).waiting.items():
                self.totals[name].fates[_fate(inferred)] += 1


def _fate(inferred: ObjectRecord | None) -> str:
    if inferred is None:
        return "not_inferred"
    return "below_threshold" if inferred.parsed_ns is not None and not inferred.result else "too_late"
