"""Train the adapter: python -m scripts.training.train FOLDER --steps N

The same command resumes from the last checkpoint in FOLDER.
"""

import argparse
import itertools
import random
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch import Tensor

from fileagent.engine.files import BASE

from .examples import examples, read_lines
from .network import Network
from .topics import topic_examples

Batch = tuple[Tensor, Tensor]  # tokens, and which of them are learned
BATCH_TOKENS, BATCHES_PER_STEP, MAX_TOKENS = 150, 4, 170
STEPS_PER_CHUNK = 25  # a chunk is sorted by length, and ends with a checkpoint
WARM_UP = 20
AVERAGED_STEPS = 40  # small batches make any one step noisy, so the adapter is a running average


def batches(stream: Iterator[list[tuple[str, bool]]], seed: int, base: Path) -> Iterator[Batch]:
    """Batches of like length, so that little is padding."""
    tokenizer = Tokenizer.from_file(str(base / "tokenizer.json")).compile()
    rng = random.Random(seed)
    while True:
        rows = [
            [(token, learned) for text, learned in pieces for token in tokenizer.encode(text).ids]
            for pieces in itertools.islice(stream, 300)
        ]
        groups: list[list[list[tuple[int, bool]]]] = [[]]
        for row in sorted((row for row in rows if len(row) <= MAX_TOKENS), key=len):
            if groups[-1] and (len(groups[-1]) + 0.5) * len(row) > BATCH_TOKENS:
                groups.append([])
            groups[-1].append(row)
        for group in rng.sample(groups, len(groups)):
            table = torch.tensor(
                [row + [(0, False)] * (len(group[-1]) - len(row)) for row in group]
            )
            yield table[..., 0], table[..., 1].bool()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--steps", type=int, required=True)
    parser.add_argument("--rate", type=float, default=5e-4)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--start-from", type=Path, help="an adapter to train further")
    parser.add_argument("--judge", action="store_true", help="train the judge of topics instead")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()

    # A batch per thread: torch's own threads wait for each other at every small operation.
    torch.set_num_threads(1)
    torch.manual_seed(options.seed)
    base, checkpoint = BASE.fetch(), options.folder / "checkpoint.pt"
    network = Network(base)
    weights = list(network.parameters())
    optimizer = torch.optim.AdamW(weights, betas=(0.9, 0.98), weight_decay=0, fused=True)
    first = 0
    if checkpoint.exists():
        first, adapter, state = torch.load(checkpoint)
        network.load_state_dict(adapter)
        optimizer.load_state_dict(state)
    elif options.start_from:
        network.load_state_dict(load_file(options.start_from))
    average = {name: tensor.clone() for name, tensor in network.state_dict().items()}
    options.folder.mkdir(parents=True, exist_ok=True)

    def gradients(batch: Batch) -> tuple[float, tuple[Tensor, ...]]:
        loss = network.loss(*batch)
        return loss.item(), torch.autograd.grad(loss, weights)

    seed = options.seed + first
    source = topic_examples(seed) if options.judge else examples(read_lines(), seed)
    stream = batches(source, seed, base)
    losses, rows, started = 0.0, 0, time.monotonic()
    with ThreadPoolExecutor(options.threads) as pool:
        for step in range(first + 1, options.steps + 1):
            work = list(itertools.islice(stream, BATCHES_PER_STEP))
            results = list(pool.map(gradients, work))
            for weight, *parts in zip(weights, *(grads for _, grads in results), strict=True):
                weight.grad = sum(parts[1:], parts[0]).contiguous()
            torch.nn.utils.clip_grad_norm_(weights, 10)
            share = min(step / WARM_UP, (options.steps + 1 - step) / options.steps)
            optimizer.param_groups[0]["lr"] = options.rate * share
            optimizer.step()
            for name, tensor in network.state_dict().items():
                average[name].lerp_(tensor, 1 / AVERAGED_STEPS)
            losses += sum(loss for loss, _ in results)
            rows += sum(len(tokens) for tokens, _ in work)
            if step % STEPS_PER_CHUNK == 0 or step == options.steps:
                seconds = time.monotonic() - started
                print(
                    f"step {step}: loss {losses / rows:.3f} an example, {rows} in {seconds:.0f} s"
                )
                losses, rows, started = 0.0, 0, time.monotonic()
                adapter, partial = network.state_dict(), options.folder / "partial"
                torch.save((step, adapter, optimizer.state_dict()), partial)
                partial.replace(checkpoint)
                save_file({name: tensor.half() for name, tensor in average.items()}, partial)
                partial.replace(options.folder / "adapter.safetensors")


if __name__ == "__main__":
    main()
