import shutil
import subprocess

import pytest

import socsim
from socsim.runtimes.tiovx.export.c_settings import c_settings
from socsim.simulation.verify import verify
from tests.runtimes.tiovx.importer.board_files import DATA

needs_gcc = pytest.mark.skipif(not shutil.which("gcc"), reason="needs gcc")

# Each call prints itself. A node is its number.
STUBS = """
#include <stdio.h>
typedef int vx_status, vx_graph, vx_node;
enum { VX_SUCCESS, VX_TARGET_STRING };
#define TIVX_TARGET_DSP1 "DSP-1"
#define TIVX_TARGET_DSP2 "DSP-2"
#define TIVX_TARGET_VPAC_MSC1 "VPAC_MSC1"
#define TIVX_TARGET_DMPAC_DOF "DMPAC_DOF"
static inline vx_status tivxSetGraphPipelineDepth(vx_graph graph, unsigned depth)
{ (void)graph; return printf("depth %u\\n", depth) < 0; }
static inline vx_status vxSetNodeTarget(vx_node node, int kind, const char *target)
{ return printf("node %d on %s\\n", node, target) < 0 || kind != VX_TARGET_STRING; }
static inline vx_status tivxSetNodeParameterNumBufByIndex(vx_node node, unsigned index, unsigned buffers)
{ return printf("node %d parameter %u has %u\\n", node, index, buffers) < 0; }
"""
NAMES = [
    "*/ oops /*", 'say "hi"', "two\nlines", "what??/", "back\\", "int", "graph", "status", "vx", "vx_node", "3d",
    "größe", "日本語", "日本", "a-b", "a.b", "a b", "A_B", "a_b_node", "_", "/*/", "\u202eright", "%s", "x" * 300,
]  # fmt: skip


def compiled_and_run(text, main, folder):
    (folder / "TI").mkdir()
    (folder / "TI/tivx.h").write_text(STUBS)
    (folder / "main.c").write_text(f"{text}int main(void) {{ {main} }}\n", encoding="utf-8")
    flags = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror", "-I."]
    built = subprocess.run(
        ["gcc", *flags, "main.c", "-o", "main"], cwd=folder, capture_output=True, text=True
    )
    assert built.returncode == 0, built.stderr
    return subprocess.run([folder / "main"], capture_output=True, text=True, check=True).stdout.splitlines()


def chain_of(names):
    nodes = {
        name: {"time": "1ms", "target": "DSP1", "in": [before], "out": [name]}
        for before, name in zip(["first", *names], names, strict=False)
    }
    data = {name: {"bytes": 8, "buffers": 2} for name in ["first", *names]}
    return {"depth": 2, "data": data, "nodes": nodes, "host": {"queues": ["first", names[-1]]}}


@needs_gcc
def test_the_calls_carry_the_chosen_settings_and_the_boards_indices(imported, tmp_path):
    changes = {
        "depth": 4,
        "data.image_78.buffers": 5,
        "data.screen.buffers": 6,
        "nodes.colour_node.target": "DSP2",
    }
    imported(DATA / "flow").result.workload.with_settings(changes).save(tmp_path / "tuned.yaml")
    main = 'printf("%u %u\\n", SOCSIM_CAMERA_QUEUE_SIZE, SOCSIM_SCREEN_QUEUE_SIZE);'
    main += "return socsim_apply_settings(0, 1, 2, 3);"
    assert compiled_and_run(c_settings(verify(tmp_path / "tuned.yaml")), main, tmp_path) == [
        "3 6",
        "depth 4",
        "node 1 on VPAC_MSC1",
        "node 2 on DMPAC_DOF",
        "node 3 on DSP-2",
        "node 1 parameter 1 has 5",
        "node 2 parameter 2 has 3",
    ]


@needs_gcc
def test_it_compiles_whatever_the_names(tmp_path):
    graphs = {
        "a b": chain_of(NAMES),
        "a-b": chain_of(NAMES),
        "*/": {"nodes": {"int": {"time": "1ms", "target": 'E"??/é'}}},
    }
    settings = {'targets.E"??/é': {"like": "core"}}
    text = c_settings(verify({"name": "*/\n", "soc": "ideal", "soc_settings": settings, "graphs": graphs}))
    assert compiled_and_run(text, "return socsim_apply_settings(0, 7);", tmp_path) == ['node 7 on E"??/é']
    assert text.count("tivxSetNodeParameterNumBufByIndex") == 2 * (len(NAMES) - 1)


def test_an_unknown_index_is_marked():
    assert "#define SOCSIM_A_INDEX SOCSIM_SET_THIS_INDEX" in c_settings(
        verify({"soc": "ideal"} | chain_of(["a", "b"]))
    )


def test_export_prints_c_and_guesses_formats_from_suffixes(socsim_command, tmp_path):
    socsim.load({"soc": "ideal", "frames": 10} | chain_of(["a", "b"])).save(tmp_path / "w.yaml")
    printed = socsim_command("export", "w.yaml", "--format", "c", "--set", "depth=5").out
    assert "tivxSetGraphPipelineDepth(graph, 5u)" in printed
    for name, sign in (("s.c", "#include"), ("run.vcd", "$timescale"), ("page.html", "<html")):
        assert socsim_command("export", "w.yaml", "--out", name).status == 0
        assert sign in (tmp_path / name).read_text(encoding="utf-8")
    assert socsim_command("export", "w.yaml", "--format", "perfetto").err == "Wrote w.pftrace\n"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "no format is given"),
        (["--out", "x.txt"], "suffix of x.txt"),
        (["--format", "vdc"], "Did you mean 'vcd'"),
        (["--format", "launch"], "TIOVX has no format 'launch'. Choose from c, perfetto"),
    ],
)
def test_export_asks_for_a_format(arguments, words, socsim_command):
    status, _, err = socsim_command("export", "dof", *arguments)
    assert (status, words in err) == (2, True)
