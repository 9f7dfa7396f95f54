"""Rewrites a graph's large matrix products to use 8-bit integers.

ONNX Runtime's dynamic quantiser scales each batch by its own range, which makes a score depend on
its neighbours, and its static one also rounds the residual stream. Here each scale is fixed in
advance, and only what enters a product is rounded.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx_ir as ir
from onnx_ir.passes.common import RemoveUnusedNodesPass
from onnx_ir.tape import Tape

from headsmith.inference import runtime
from headsmith.inference.inputs import Arrays, Floats

DOMAIN = "com.microsoft"
SMALLEST_SIDE = 16
# An encoder has a few channels far larger than the rest, which would use up all 256 steps. This
# much of the difference is moved into the weights, as in SmoothQuant (Xiao et al. 2023).
SMOOTHING = 0.75


@dataclass(frozen=True)
class Rounded:
    """A tensor is `(integers - zero) * step * spread`, where `spread` is by channel."""

    integers: ir.Value
    step: ir.Value
    zero: ir.Value
    spread: Floats


def quantise(graph: Path, target: Path, sample: Iterable[Arrays]) -> None:
    """Its scales fit what the graph computes for `sample`."""
    model = ir.load(graph)
    products: dict[ir.Value, list[ir.Node]] = {}
    for node in filter(_has_weights, model.graph):
        products.setdefault(_operands(node)[0], []).append(node)

    ranges = _ranges(model, list(products), sample)
    for (tensor, nodes), (low, high) in zip(products.items(), ranges, strict=True):
        tape = Tape()
        rounded = _round(tape, tensor, low, high)
        for node in nodes:
            _multiply(tape, rounded, node)
        model.graph.insert_before(nodes[0], tape.nodes)
        for constant in tape.initializers:
            model.graph.register_initializer(constant)
    model.opset_imports[DOMAIN] = 1
    ir.save(RemoveUnusedNodesPass()(model).model, target)


def _has_weights(node: ir.Node) -> bool:
    weights = _operands(node)[1].const_value if node.op_type == "MatMul" else None
    return weights is not None and min(weights.shape.numpy()) >= SMALLEST_SIDE


def _ranges(
    model: ir.Model, tensors: Sequence[ir.Value], sample: Iterable[Arrays]
) -> list[tuple[Floats, Floats]]:
    """The least and the greatest value in each channel of each tensor. Both include zero."""
    model.graph.outputs.extend(tensors)
    session = runtime.session(ir.to_proto(model).SerializeToString())
    for tensor in tensors:
        model.graph.outputs.remove(tensor)
    lows: list[Any] = [0] * len(tensors)
    highs = lows.copy()
    for batch in sample:
        for number, values in enumerate(session.run([t.name for t in tensors], batch)):
            by_channel = values.reshape(-1, values.shape[-1])
            lows[number] = np.minimum(lows[number], by_channel.min(axis=0))
            highs[number] = np.maximum(highs[number], by_channel.max(axis=0))
    return list(zip(lows, highs, strict=True))


def _round(tape: Tape, tensor: ir.Value, low: Floats, high: Floats) -> Rounded:
    reach = np.maximum(high, -low)
    # A channel that was quiet in the sample may not always be.
    spread = np.maximum(reach, np.median(reach) + 1e-6) ** SMOOTHING
    least, greatest = (low / spread).min(), (high / spread).max()
    size = max(greatest - least, 1e-6) / 255
    step = _constant(tape, tensor, "step", np.float32(size))
    zero = _constant(tape, tensor, "zero", np.uint8(round(-least / size)))
    even = tape.op("Mul", [tensor, _constant(tape, tensor, "evening", 1 / spread)])
    return Rounded(tape.op("QuantizeLinear", [even, step, zero]), step, zero, spread)


def _multiply(tape: Tape, rounded: Rounded, product: ir.Node) -> None:
    """Put an integer product in the place of this one, and of the bias that is added to it."""
    result, bias, matrix = product.outputs[0], None, _operands(product)[1].const_value
    match result.consumers():
        case [add] if add.op_type == "Add" and _operands(add)[1].const_value is not None:
            result, bias = add.outputs[0], _operands(add)[1]
    assert matrix is not None
    weights = matrix.numpy() * rounded.spread[:, None]
    steps = np.abs(weights).max(axis=0).clip(min=1e-12) / 127
    operands = [
        rounded.integers,
        _constant(tape, result, "weights", np.round(weights / steps).astype(np.int8)),
        rounded.step,
        _constant(tape, result, "weight_steps", steps),
        rounded.zero,
        None,
        bias,
    ]
    result.replace_all_uses_with(tape.op("MatMulIntegerToFloat", operands, domain=DOMAIN))


def _operands(node: ir.Node) -> list[ir.Value]:
    return [value for value in node.inputs if value is not None]


def _constant(tape: Tape, of: ir.Value, role: str, values: Any) -> ir.Value:
    return tape.initializer(ir.tensor(np.asarray(values), name=f"{of.name}.{role}"))
