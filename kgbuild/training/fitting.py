"""The optimisation loop that all networks share."""

import logging
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

Item = TypeVar("Item")

log = logging.getLogger(__name__)

_CHECKPOINT_SECONDS = 120


def fast_arithmetic() -> torch.autocast:
    """bfloat16 where the processor has it, which about doubles the speed. Elsewhere it would be emulated slowly."""
    native = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return torch.autocast("cpu", torch.bfloat16, enabled=native)


def shuffled_batches(items: Sequence[Item], size: int, epochs: float, seed: int = 0) -> list[list[Item]]:
    random = np.random.default_rng(seed)
    order = np.concatenate([random.permutation(len(items)) for _ in range(int(epochs) + 1)])
    order = order[: max(1, round(len(items) * epochs))]
    return [[items[index] for index in order[start : start + size]] for start in range(0, len(order), size)]


def batches_of_like_length(
    items: Sequence[Item], size: int, epochs: float, length: Callable[[Item], int]
) -> list[list[Item]]:
    """Shuffled batches that need little padding."""
    random = np.random.default_rng(0)
    batches = []
    for pool in shuffled_batches(items, size * 32, epochs):
        pool.sort(key=length)
        batches += [pool[start : start + size] for start in random.permutation(range(0, len(pool), size))]
    return batches


def fit(
    network: torch.nn.Module,
    batches: Sequence[Item],
    loss_of: Callable[[Item], torch.Tensor],
    learning_rate: float,
    checkpoint: Path | None = None,
) -> None:
    """AdamW with warm-up and linear decay. With a checkpoint, an interrupted fit goes on where it was."""
    weights = [weight for weight in network.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, lr=learning_rate, fused=True)
    done = 0
    if checkpoint and checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        done = saved["step"]
    network.train()
    losses, last_saved = [], time.monotonic()
    for step in range(done + 1, len(batches) + 1):
        progress = step / (len(batches) + 1)
        optimiser.param_groups[0]["lr"] = learning_rate * min(progress / 0.05, (1 - progress) / 0.95)
        with fast_arithmetic():
            loss = loss_of(batches[step - 1])
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if checkpoint and (step == len(batches) or time.monotonic() - last_saved > _CHECKPOINT_SECONDS):
            log.info("%s: step %d of %d, loss %.4f", checkpoint.stem, step, len(batches), np.mean(losses))
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "step": step}
            save_checkpoint(state, checkpoint)
            losses, last_saved = [], time.monotonic()
    network.eval()


def save_checkpoint(state: object, checkpoint: Path) -> None:
    partial = checkpoint.with_suffix(".partial")
    torch.save(state, partial)
    partial.replace(checkpoint)
