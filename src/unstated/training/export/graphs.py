"""A network as the ONNX graphs that the runtime reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn
from torch.export import Dim

from unstated.references.cues import FACTS
from unstated.runtime.encoders import ENCODER
from unstated.runtime.precision import quietly
from unstated.training.networks.network import Encoder, Encoding, Network
from unstated.training.networks.relation_head import RelationScores
from unstated.training.networks.zero_heads import Detection, Proposal, Ranking

_OPSET = 20

# An input's example value, and the names of its leading axes, whose sizes vary.
_Inputs = dict[str, tuple[Tensor, Sequence[str]]]


class _OneWindow(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder

    def forward(self, ids: Tensor) -> tuple[Tensor, ...]:
        return tuple(output[0] for output in self.encoder(ids.unsqueeze(0), None))


def export_graphs(network: Network, folder: Path) -> None:
    """Write fp32 graphs. The heads also give their attention weights, for display."""
    shape, width = network.eval().shape, network.shape.width
    # The fused kind is exported with guards against empty rows, which cost up to a tenth.
    network.encoder.transformer.set_attn_implementation("eager")
    states = (torch.randn(13, width), ["tokens"])
    window: _Inputs = {"ids": (_index(13), ["tokens"])}
    _export(_OneWindow(network.encoder), window, Encoding._fields, folder / ENCODER)
    pairs = {"arg1": (_index(3, 5), ["pairs", "n1"]), "arg2": (_index(3, 7), ["pairs", "n2"])}
    _export(
        network.relations,
        {"states": states, **pairs},
        RelationScores._fields,
        folder / "relations.onnx",
    )
    if network.proposer is None or network.ranker is None:
        return
    states = (torch.randn(13, width + shape.word_width), ["tokens"])
    proposer: _Inputs = {
        "states": states,
        "gaps": (_index(3), ["gaps"]),
        "spans": (_index(5, 2), ["spans"]),
        "distances": (_index(3, 13), ["gaps", "tokens"]),
    }
    if network.detector is not None:
        detector: _Inputs = {
            "states": states,
            "spans": proposer["spans"],
            "echoes": (_index(13), ["tokens"]),
        }
        _export(network.detector, detector, Detection._fields, folder / "detector.onnx")
        proposer |= {name: (_index(3), ["gaps"]) for name in ("lasts", "kinds")}
        proposer["cues"] = _index(3, 13), ["gaps", "tokens"]
    _export(network.proposer, proposer, Proposal._fields, folder / "proposer.onnx")
    each = ["gaps", "candidates"]
    ranker: _Inputs = {
        "states": states,
        "queries": (torch.randn(3, width), ["gaps"]),
        "prior": (torch.randn(3, 5), each),
        "gap_context": (_index(3, 2 * shape.context_tokens), ["gaps"]),
        "context": (_index(3, 5, 2 * shape.context_tokens), each),
        "content": (_index(3, 5, shape.content_tokens), each),
        "edges": (_index(3, 5, 2), each),
        "distance": (_index(3, 5), each),
    }
    if network.detector is not None:
        ranker["facts"] = torch.randn(3, 5, FACTS), each
    _export(network.ranker, ranker, Ranking._fields, folder / "ranker.onnx")


def _index(*shape: int) -> Tensor:
    return torch.ones(shape, dtype=torch.int64)


def _export(module: nn.Module, inputs: _Inputs, outputs: Sequence[str], path: Path) -> None:
    with quietly():
        program = torch.onnx.export(
            module.eval(),
            tuple(example for example, _ in inputs.values()),
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_shapes=tuple(
                dict.fromkeys(range(len(axes)), Dim.DYNAMIC) for _, axes in inputs.values()
            ),
            opset_version=_OPSET,
            dynamo=True,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    # The exporter's notes hold stack traces, with paths of the machine that ran it.
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for part in parts:
        del part.metadata_props[:]
    del graph.value_info[:]
    onnx.save(model, path)
