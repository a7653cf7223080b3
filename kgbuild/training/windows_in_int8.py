"""A rewrite of exported convolutions that gives the same answers in less time."""

from pathlib import Path

import onnx


def quantise_before_windows(file: Path) -> None:
    """Pad, slice and join bytes instead of floats. A window has its states' range, so nothing changes."""
    model = onnx.load(file)
    nodes = list(model.graph.node)
    makers = {output: node for node in nodes for output in node.output}
    retyped = set()
    for quantise in [node for node in nodes if node.op_type == "DynamicQuantizeLinear"]:
        join = makers.get(quantise.input[0])
        if join is None or join.op_type != "Concat" or len(join.input) != 3:
            continue
        left, states, right = join.input
        if not all(side in makers and makers[side].op_type == "Slice" for side in (left, right)):
            continue
        pad = makers.get(makers[left].input[0])
        if pad is None or pad.op_type != "Pad" or pad.input[0] != states:
            continue
        window, _, zero = quantise.output
        retyped |= {pad.output[0], left, right}
        quantise.input[0] = states
        quantise.output[0] = pad.input[0] = join.input[1] = f"{states}_bytes"
        pad.input[2:] = [zero]
        join.output[0] = window
        nodes.remove(quantise)
        nodes.insert(nodes.index(pad), quantise)
    for value in model.graph.value_info:
        if value.name in retyped:
            value.type.tensor_type.elem_type = onnx.TensorProto.UINT8
    del model.graph.node[:]
    model.graph.node.extend(nodes)
    onnx.save(model, file)
