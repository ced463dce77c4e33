"""An ONNX file: its tensors' shapes, its layers, and running it on ONNX Runtime.

Only the CPU provider is used and no operator library is ever registered, so a model cannot load code.
"""

from __future__ import annotations

import math
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from socsim.data import limits
from socsim.data.extras import from_extra
from socsim.data.files import read_bytes
from socsim.data.shapes import Array
from socsim.errors import InputError, located
from socsim.networks.layers import Network, Tensor
from socsim.networks.model import MAX_MODEL_BYTES, Model
from socsim.networks.onnx_layers import read_layers

_MAX_EXTERNAL_BYTES = 8 * 10**9
_MAX_NODES = 1_000_000  # with those that are not operators, such as constants
_DOMAINS = {"", "ai.onnx", "ai.onnx.ml", "com.microsoft"}
_SMALL_ELEMENTS = 4096  # a constant up to this size may be a shape, or a list of indexes
_DATA_DEPENDENT = ("NonMaxSuppression", "NonZero", "Compress", "Unique", "Loop", "If")

_Sized = tuple[Any, dict[str, Tensor]]  # a graph, and its tensors by name


class OnnxModel(Model):
    """A model in an ONNX file. It needs the `onnx` extra."""

    runs = True

    def __init__(self, path: Path) -> None:
        self.path, self.name = path, path.name
        with from_extra("onnx"):
            import onnx.inliner
        self._onnx: Any = onnx
        with located(path):
            self._model = self._read()
            weights = {each.name for each in self._model.graph.initializer}
            self.inputs = [self._tensor(each) for each in self._model.graph.input if each.name not in weights]
            self.outputs = [self._tensor(each) for each in self._model.graph.output]
        self._sized: dict[tuple[tuple[int, ...], ...], _Sized] = {}
        self._networks: dict[tuple[tuple[int, ...], ...], Network] = {}

    def network(self, input_dims: Sequence[tuple[int, ...]]) -> Network:
        if (key := tuple(input_dims)) not in self._networks:
            with located(self.path):
                names = [each.name for each in self.inputs]
                self._networks[key] = read_layers(self.name, *self._with_shapes(input_dims), names)
        return self._networks[key]

    def sized_outputs(self, input_dims: Sequence[tuple[int, ...]]) -> list[Tensor]:
        tensors = self._with_shapes(input_dims)[1]
        return [tensors.get(each.name, each) for each in self.outputs]

    def run(self, *inputs: Array) -> list[Array]:
        """Run the model on one array for each input. Each array is cast to the model's type."""
        if len(inputs) != len(self.inputs):
            fix = f"Give: {', '.join(map(str, self.inputs))}"
            raise InputError(f"the model was given {len(inputs)} inputs", fix, str(self.path))
        feed = {
            each.name: np.asarray(array, each.dtype) for each, array in zip(self.inputs, inputs, strict=True)
        }
        with self._as_input_error("ONNX Runtime cannot run it"):
            return [np.asarray(output) for output in self._session.run(None, feed)]

    def run_batch(self, *batches: Array) -> list[Array]:
        """Like `run`, for any length of the first axis, also where the model has a fixed batch size."""
        count, step = len(batches[0]), (self.inputs[0].dims or (None,))[0]
        if step in (None, count):
            return self.run(*batches)
        assert step is not None
        # The last batch is padded with repeats, whose results are dropped.
        order = np.arange(-(-count // step) * step).reshape(-1, step) % count
        parts = [self.run(*(batch[part] for batch in batches)) for part in order]
        if any(output.shape[:1] != (step,) for output in parts[0]):
            fix = f"Use batches of {step}, or export it with a free batch size"
            raise InputError("an output of the model has no batch axis", fix, str(self.path))
        return [np.concatenate(outputs)[:count] for outputs in zip(*parts, strict=True)]

    def _read(self) -> Any:
        from google.protobuf.message import DecodeError

        content, helper = read_bytes(self.path, MAX_MODEL_BYTES), self._onnx.external_data_helper
        try:
            model = self._onnx.load_model_from_string(content)
        except DecodeError:
            model = self._onnx.ModelProto()
        if not (model.graph.node and model.graph.output and model.opset_import):
            fix = "Export it to ONNX; a file of a few lines may be a Git LFS pointer"
            raise InputError("this is not an ONNX model, or it is cut short", fix)
        with self._as_input_error(
            "its external weights cannot be read", "Keep them as plain files beside the model"
        ):
            stored = (helper.ExternalDataInfo(each) for each in model.graph.initializer if each.external_data)
            # Without a length, a weight is the whole of its file.
            sizes = (each.length or (self.path.parent / each.location).stat().st_size for each in stored)
            limits.check(sum(sizes), _MAX_EXTERNAL_BYTES, "its size", "Use a smaller one")
            helper.load_external_data_for_model(model, str(self.path.parent))
        limits.check(len(model.graph.node), _MAX_NODES, "its number of nodes", "Give a measured 'time'")
        local = {function.domain for function in model.functions}
        for node in model.graph.node:
            if node.domain not in _DOMAINS | local or node.op_type == "EPContext":
                cause = f"the model needs the custom operator '{node.domain}.{node.op_type}'"
                raise InputError(cause, "Export it with standard operators only")
        return model

    def _tensor(self, info: Any) -> Tensor:
        kind = info.type.tensor_type
        try:
            dtype = self._onnx.helper.tensor_dtype_to_np_dtype(kind.elem_type)
        except KeyError:
            raise InputError(f"'{info.name}' is not a tensor", "Export the model with tensors only") from None
        dims = tuple(each.dim_value if each.dim_value > 0 else None for each in kind.shape.dim)
        return Tensor(info.name, dtype, dims if kind.HasField("shape") else None)

    def _with_shapes(self, input_dims: Sequence[tuple[int, ...]]) -> _Sized:
        """Find all tensor shapes by the cheapest method that works: inference, constant folding, or one run."""
        if (key := tuple(input_dims)) not in self._sized:
            with self._as_input_error("its shapes cannot be inferred"):
                model = self._with_inputs(input_dims)
                graph, tensors = self._inferred(model)
                if _unsized(graph, tensors):
                    model = self._folded(model)
                    graph, tensors = self._inferred(model)
                if names := _unsized(graph, tensors):
                    tensors |= self._probed(model, names)
            self._sized[key] = graph, tensors
        return self._sized[key]

    def _probed(self, model: Any, names: list[str]) -> dict[str, Tensor]:
        """Run the model once to find shapes. Inference fails on the operators that ONNX Runtime's quantiser adds."""
        del model.graph.output[:]
        model.graph.output.extend(self._onnx.ValueInfoProto(name=name) for name in names)
        constants = {each.name for each in model.graph.initializer}
        inputs = [self._tensor(each) for each in model.graph.input if each.name not in constants]
        size_bytes = sum(
            math.prod(size or 1 for size in each.dims or ()) * each.dtype.itemsize for each in inputs
        )
        limits.check(
            size_bytes, limits.MAX_CALL_BYTES, "its inputs' size in bytes", "Give it a smaller input"
        )
        feed = {each.name: np.zeros([size or 1 for size in each.dims or ()], each.dtype) for each in inputs}
        values = zip(names, _start_session(model).run(names, feed), strict=True)
        return {
            name: Tensor(name, each.dtype, each.shape)
            for name, each in values
            if isinstance(each, np.ndarray)
        }

    def _without_weights(self) -> Any:
        """Turn large constants into inputs, because each step of shape inference copies the model."""
        helper, graph = self._onnx.helper, self._model.graph
        large = {each.name: each for each in graph.initializer if math.prod(each.dims) > _SMALL_ELEMENTS}
        inputs = [each for each in graph.input if each.name not in large]
        inputs += (
            helper.make_tensor_value_info(name, each.data_type, each.dims) for name, each in large.items()
        )
        small = [each for each in graph.initializer if each.name not in large]
        light = helper.make_graph(graph.node, graph.name, inputs, graph.output, small)
        kept = {"opset_imports": self._model.opset_import, "functions": self._model.functions}
        return helper.make_model(light, ir_version=self._model.ir_version, **kept)

    def _with_inputs(self, input_dims: Sequence[tuple[int, ...]]) -> Any:
        model = self._onnx.inliner.inline_local_functions(self._without_weights())
        sizes = dict(zip((each.name for each in self.inputs), input_dims, strict=True))
        model.ir_version = max(model.ir_version, 4)  # before that, inference ignores folded constants
        for info in model.graph.input:
            if info.name in sizes:
                sized = self._onnx.helper.make_tensor_type_proto(
                    info.type.tensor_type.elem_type, sizes[info.name]
                )
                info.type.CopyFrom(sized)
        for info in model.graph.output:
            for dim in info.type.tensor_type.shape.dim:
                if dim.dim_value <= 0:  # some exporters write -1 for an open size
                    dim.Clear()
        return model

    def _inferred(self, model: Any) -> _Sized:
        graph = self._onnx.shape_inference.infer_shapes(model, data_prop=True).graph
        infos = (*graph.input, *graph.value_info, *graph.output)
        tensors = {each.name: self._tensor(each) for each in infos if each.type.tensor_type.elem_type}
        for each in graph.initializer:
            dtype = self._onnx.helper.tensor_dtype_to_np_dtype(each.data_type)
            tensors[each.name] = Tensor(each.name, dtype, tuple(each.dims))
        return graph, tensors

    def _folded(self, model: Any) -> Any:
        """Fold constants with ONNX Runtime. Exporters often compute sizes inside the graph."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder) / "folded.onnx"
            _start_session(model, path)
            return self._onnx.load(path)

    @cached_property
    def _session(self) -> Any:
        return _start_session(self._model)

    @contextmanager
    def _as_input_error(self, cause: str, fix: str = "Check the model with onnx.checker") -> Iterator[None]:
        """Report any error inside as an InputError. The errors of onnx and ONNX Runtime have no common base."""
        try:
            yield
        except (InputError, MemoryError):
            raise
        except Exception as error:
            detail = " ".join(str(error).split())[:300]
            raise InputError(f"{cause}: {detail}", fix, str(self.path)) from None


def _unsized(graph: Any, tensors: dict[str, Tensor]) -> list[str]:
    """The tensors in use whose size is not known yet, and does not depend on the data."""
    varying: set[str] = set()
    for node in graph.node:
        if node.op_type in _DATA_DEPENDENT or varying.intersection(node.input):
            varying.update(filter(None, node.output))
    used = [name for node in graph.node for name in node.input] + [each.name for each in graph.output]
    unknown = (name for name in dict.fromkeys(used) if name not in tensors or not tensors[name].fixed)
    return [name for name in unknown if name and name not in varying]


def _start_session(model: Any, folded_path: Path | None = None) -> Any:
    with from_extra("onnx"):
        import onnxruntime as runtime
    options = runtime.SessionOptions()
    options.log_severity_level = 4  # failures come back as exceptions
    options.intra_op_num_threads = 1  # the same sums on every machine, and sweeps bring their own workers
    if folded_path:
        options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(folded_path)
    return runtime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"], enable_fallback=False
    )
