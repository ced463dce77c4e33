"""Whatever the bytes, an import gives a run or an InputError."""

import os
import re
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from socsim.errors import InputError
from socsim.simulation.importing import import_files
from tests.runtimes.tiovx.importer.board_files import DATA, EVENT_BYTES, INDEX_BYTES

EXAMPLES = int(os.environ.get("SOCSIM_EXAMPLES", "15"))
TEXTS = [
    ["flow/console.log"],
    ["typed/demo.log"],
    ["typed/datasheet.md"],
    ["flow/main_1_img.txt", "flow/console.log"],
    ["flow/main_2_pipe_img.txt"],
    ["flow/main_3_data_ref_q_img.txt", "flow/main_4_pipe0_img.txt", "flow/main_1_img.txt"],
    ["typed/rig_2_pipe_img.txt", "typed/rig_1_img.txt"],
]
LOG = (DATA / "two_graphs/events.bin").read_bytes()[: INDEX_BYTES + 500 * EVENT_BYTES]
WORDS = st.sampled_from(["", "0", "1", "40", "9" * 12, "\n", "|", " -> ", "${x}", "@-1"]) | st.text(
    max_size=4
)


def runs_or_is_refused(contents, folder):
    paths = [folder / f"file{number}" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content)
    try:
        return bool(import_files(paths, None, folder / "w.yaml").result.summary()["graphs"])
    except InputError as error:
        return bool(error.place and error.cause)


@pytest.mark.parametrize("names", TEXTS)
@settings(max_examples=EXAMPLES)
@given(data=st.data())
def test_changed_text(names, data, tmp_path):
    files = [re.findall(r"\w+|\W", (DATA / name).read_text()) for name in names]
    for _ in range(data.draw(st.integers(1, 4))):
        words = data.draw(st.sampled_from(files))
        at = data.draw(st.sampled_from([at for at, word in enumerate(words) if word != " "]))
        other = st.sampled_from([word for word in words if word[:1].isalnum()])
        words[at : at + data.draw(st.sampled_from([1, 1, 1, 30]))] = [data.draw(WORDS | other)]
    assert runs_or_is_refused(["".join(words).encode() for words in files], tmp_path)


@settings(max_examples=2 * EXAMPLES)
@given(data=st.data())
def test_a_changed_event_log(data, tmp_path):
    log = bytearray(LOG)
    for _ in range(data.draw(st.integers(1, 6))):
        at = 4 * data.draw(st.integers(0, 14 * 20) | st.integers(INDEX_BYTES // 4, len(log) // 4 - 1))
        log[at : at + 4] = struct.pack("<I", data.draw(st.integers(0, 3) | st.integers(0, 2**32 - 1)))
    others = [(DATA / "two_graphs" / name).read_bytes() for name in ("console.log", "front_2_pipe_img.txt")]
    length = data.draw(st.just(len(log)) | st.integers(INDEX_BYTES - 9, len(log)))
    assert runs_or_is_refused([bytes(log[:length]), *others[: data.draw(st.integers(0, 2))]], tmp_path)


@settings(max_examples=EXAMPLES)
@given(content=st.binary(max_size=200))
def test_any_bytes(content, tmp_path):
    assert runs_or_is_refused([content], tmp_path)
