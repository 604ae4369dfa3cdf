"""Low-rank adapters (Hu et al. 2022): a frozen matrix W is used as W + up @ down."""

import torch
from torch import Tensor, nn


class Adapted(nn.Module):
    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, rank, bias=False)
        self.up = nn.Linear(rank, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, states: Tensor) -> Tensor:
        rows = states.flatten(0, -2)
        if torch.is_autocast_enabled(rows.device.type):  # once, where each product would do it
            rows = rows.to(torch.get_autocast_dtype(rows.device.type))
        output: Tensor = self.frozen(rows)
        output.addmm_(self.down(rows), self.up.weight.T.to(output.dtype))
        return output.view(*states.shape[:-1], -1)


def layer_of(name: str) -> int | None:
    """The encoder layer that a module or parameter belongs to."""
    return next((int(part) for part in name.split(".") if part.isdigit()), None)


def add_adapters(transformer: nn.Module, *, rank: int, from_layer: int) -> None:
    for name, module in list(transformer.named_modules()):
        layer = layer_of(name)
        if isinstance(module, nn.Linear) and layer is not None and layer >= from_layer:
            transformer.set_submodule(name, Adapted(module, rank))


@torch.no_grad()
def merge_adapters(transformer: nn.Module) -> dict[str, tuple[Tensor, Tensor]]:
    """Leaves plain layers, and gives each changed matrix's `up` and `down`, in fp16 as shipped."""
    learned = {}
    for name, module in list(transformer.named_modules()):
        if isinstance(module, Adapted):
            up, down = module.up.weight.half(), module.down.weight.half()
            module.frozen.weight += up.float() @ down.float()
            transformer.set_submodule(name, module.frozen)
            learned[f"{name}.weight"] = up, down
    return learned
