import pytest
from hypothesis import given
from hypothesis import strategies as st

import socsim
from socsim.runtimes.gstreamer.elements.nvidia.files.association import with_ids
from socsim.runtimes.gstreamer.elements.nvidia.files.tracks import (
    Row,
    Track,
    looks_like_tracks,
    parse_track,
    read_tracks,
)
from tests.runtimes.gstreamer.deepstream.pipelines import pipeline

MOT = "1,7,10.5,20,30,40,0.9,-1,-1,-1\n3,-1,1,2,3,4,0.9,-1,-1,-1\n"
ZEROS = "0.0 0.0 0.0 0.0 0.0 0.0 0.0"


@pytest.mark.parametrize(
    "text",
    [
        MOT,
        MOT.replace(",", " "),
        MOT.replace(",", ", "),
        MOT.replace(",", ";").replace(".", ","),
        MOT.replace(",", "\t").replace("\n", "\t\t\n\n"),
        "Junction, north camera\n\nframe,id,bb_left,bb_top,bb_width,bb_height,conf,x,y,z\n" + MOT,
        '"id","frame","w","h","x","y"\n7,1,30,40,10.5,20\n-1,3,3,4,1,2 # lost\n',
        "0,7.0,1.05e1,20,30,40\n2,-1,1,2,3,4",
    ],
)
def test_mot_files_as_people_save_them(text):
    track = parse_track(text, "gt.txt")
    assert track.frames == {0: [Row(7, 0, 10.5, 20, 30, 40)], 2: [Row(None, 0, 1, 2, 3, 4)]}
    assert track.length == 3 and looks_like_tracks(text)


@pytest.mark.parametrize(
    "row",
    ['1,7,"1,101.5",20,30,40', "1;7;1.101,5;20;30;40", "1;7;1 101,5;20;30;40", "1\t7\t1,101.5\t20\t30\t40"],
)
def test_a_spreadsheets_separator_of_thousands_is_part_of_the_number(row):
    assert parse_track(row, "t").frames == {0: [Row(7, 0, 1101.5, 20, 30, 40)]}


def test_a_number_that_may_have_a_decimal_comma_is_refused():
    with pytest.raises(socsim.InputError, match="t:1: '1,101' is not a number"):
        parse_track('1,7,"1,101",20,30,40', "t")


def test_boxes_without_ids_follow_the_box_of_their_class_that_they_overlap_most():
    def box(left, kind=0):
        return Row(None, kind, left, 0, 100, 100)

    frames = {0: [box(0), box(40)], 1: [box(35), box(35), box(35), box(0, kind=1)], 20: [box(35)]}
    tracked = with_ids(Track(frames, 21)).frames
    assert [[row.id for row in rows] for rows in tracked.values()] == [[1, 2], [2, 1, 3, 4], [5]]


def test_mot_ground_truth_has_classes_and_boxes_to_ignore():
    assert parse_track("1,1,0,0,9,9,1,3,0.5\n1,2,0,0,9,9,0,7,1\n", "gt").frames == {
        0: [Row(1, 2, 0, 0, 9, 9)]
    }


def test_a_kitti_tracking_file():
    text = f"0 -1 DontCare -1 -1 -10 1 1 5 5 {ZEROS}\n1 4 Van 0 0 -1.8 100 50 160.5 90 {ZEROS}\n"
    assert parse_track(text, "0000.txt").frames == {0: [], 1: [Row(4, "Van", 100, 50, 60.5, 40)]}


@pytest.mark.parametrize(
    ("line", "id", "kind"),
    [
        (f"car 18446744073709551614 0.0 0 0.0 10 20 40 60 {ZEROS} 0.8", 2**64 - 2, "car"),
        (f"car 18446744073709551615 0.0 0 0.0 10 20 40 60 {ZEROS} 0.8", None, "car"),
        (f"traffic light 3 0.0 0 0.0 10.00 20.00 40.00 60.00 {ZEROS}", 3, "traffic light"),
        (f" 3 0.0 0 0.0 10 20 40 60 {ZEROS} 0.8", 3, 0),
        (f"car 0.0 0 0.0 10 20 40 60 {ZEROS} 0.8", None, "car"),
        (f"car 0.0 0 0.0 10 20 40 60 {ZEROS}", None, "car"),
    ],
)
def test_deepstreams_folder_has_a_file_for_each_stream_and_frame(tmp_path, line, id, kind):
    (tmp_path / "00_000_000000.txt").write_text("")
    (tmp_path / "00_001_000002.txt").write_text(line + "\n")
    first, second = read_tracks(tmp_path)
    assert (first.length, second.frames) == (1, {2: [Row(id, kind, 10, 20, 30, 40)]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (MOT + "4,1,2,3\n", "t:3: the row has only 4 values"),
        (MOT + "4,1,2,3,wide,5\n", "t:3: 'wide' is not a number"),
        (MOT + "4,1,1,100.5,3,4,5,1,-1,-1,-1\n", "t:3: the row has 11 values, and the first has 10"),
        ("1,1,#REF!,0,5,9,1,-1,-1,-1\n", "t:1: '#REF!' is not a number"),
        ("1,1,0,0,-5,9\n", "t:1: the box is -5x9"),
        ("1.5,1,0,0,5,9\n", "t:1: '1.5' is not a frame number"),
        ("99999999999,1,0,0,5,9\n", "over the limit"),
        (f"car 3 0.0 0 0.0 10 20 40 60 {ZEROS}\n", "name the folder"),
        ("frame,id\n", "no boxes"),
    ],
)
def test_bad_tracks_are_refused_at_their_line(text, message):
    with pytest.raises(socsim.InputError, match=message):
        parse_track(text, "t")


def test_tracks_drive_a_stream_and_start_again_with_new_objects(tmp_path):
    rows = [
        f"{frame} {id} {kind} 0 0 0 0 0 99 99 {ZEROS}"
        for frame in range(3)
        for id, kind in enumerate(["Van", "Car"])
    ]
    (tmp_path / "t.txt").write_text("\n".join(rows))
    workload = pipeline(
        {"operate-on-class-ids": 1}, frames=7, sources={"road": {"tracks": tmp_path / "t.txt"}}
    )
    workload["primary"]["labels"] = ["person", "car"]
    result = socsim.simulate(workload)
    inferred = result.table("labels").dropna(subset="batch")
    assert list(zip(inferred["frame"], inferred["id"], strict=True)) == [(0, 1), (3, 1), (6, 1)]
    assert result.summary()["deepstream"]["labels"]["c"]["objects"] == 3
    assert "Car 1, Van 2" in result.summary()["notes"][1]


CELLS = st.sampled_from(["1", "0", "-1", "2.5", "1e999", "9" * 30, "car", "", "nan", "DontCare", "\u0663"])


@given(st.lists(st.lists(CELLS, max_size=19), max_size=4), st.sampled_from(", ;\t"))
def test_any_rows_give_a_track_or_an_input_error(rows, separator):
    text = "\n".join(map(separator.join, rows))
    try:
        assert parse_track(text, "t").length > 0
    except socsim.InputError as error:
        assert error.place.startswith("t")
