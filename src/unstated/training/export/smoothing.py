"""Factors that tame the encoder's loudest channels for int8 (SmoothQuant, Xiao et al. 2023).

One scale serves a whole activation, so a few outlying channels would leave the rest few steps.
"""

from collections.abc import Iterable
from pathlib import Path

import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from unstated.runtime.encoders import ENCODER
from unstated.runtime.precision import SMOOTHING
from unstated.training.export.compression import Places
from unstated.training.networks.network import Network


@torch.no_grad()
def add_smoothing(
    network: Network, windows: Iterable[Tensor], places: Places, folder: Path
) -> None:
    """Put each matrix's factors beside it in the graph, for `as_int8` to apply."""
    layers = {
        layer: place[1]
        for name, layer in network.encoder.named_modules(prefix="encoder")
        if isinstance(layer, nn.Linear) and (place := places.get(f"{name}.weight")) and place[2]
    }
    peaks = {layer: torch.zeros(layer.in_features) for layer in layers}

    def note(layer: nn.Linear, inputs: tuple[Tensor]) -> None:
        peaks[layer] = peaks[layer].maximum(inputs[0].abs().flatten(0, -2).amax(0))

    hooks = [layer.register_forward_pre_hook(note) for layer in layers]
    for ids in windows:
        network.encoder(ids.unsqueeze(0), None)
    for hook in hooks:
        hook.remove()
    model = onnx.load(folder / ENCODER)
    for layer, name in layers.items():
        # The square root shares an outlier evenly between the activations and the weights.
        factors = (peaks[layer].median() / peaks[layer]).nan_to_num(1).clamp(0.01, 1).sqrt()
        model.graph.initializer.append(numpy_helper.from_array(factors.numpy(), name + SMOOTHING))
    onnx.save(model, folder / ENCODER)
