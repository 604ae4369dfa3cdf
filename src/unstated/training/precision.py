"""Training in bfloat16, which pays only on a CPU that has such instructions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AttentionInterface, PreTrainedModel

_ATTENTION = "unstated_bfloat16"


def _attention(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor, **options: Any
) -> tuple[Tensor, None]:
    """On a CPU this takes under half the time of PyTorch's fused kernel."""
    scale = options.get("scaling") or query.size(-1) ** -0.5
    scores = ((query * scale) @ key.transpose(2, 3)).add_(mask.to(query.dtype))
    return (scores.softmax(-1) @ value).transpose(1, 2).contiguous(), None


AttentionInterface.register(_ATTENTION, _attention)


@contextmanager
def in_bfloat16(transformer: PreTrainedModel) -> Iterator[None]:
    """Round the frozen matrices once, and let the heads' products round too. All is then undone."""
    matrices = (layer.weight for layer in transformer.modules() if isinstance(layer, nn.Linear))
    frozen = [(weight, weight.data) for weight in matrices if not weight.requires_grad]
    products: Any = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    attention = transformer.config._attn_implementation  # noqa: SLF001 (it has no getter)
    precision = products.fp32_precision
    for weight, exact in frozen:
        weight.data = exact.bfloat16()
    transformer.set_attn_implementation(_ATTENTION)
    products.fp32_precision = "bf16"
    try:
        yield
    finally:
        for weight, exact in frozen:
            weight.data = exact
        transformer.set_attn_implementation(attention)
        products.fp32_precision = precision
