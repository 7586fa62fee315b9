"""Trains a network on an endless stream of fresh hadron-level events.

It learns to tell e+ e- > b b~ from d d~ by the final particles alone. No event is
seen twice, none is written to a file, and on a GPU none leaves it. It needs PyTorch.
"""

import argparse
import itertools
import time

import torch

import wellspring as ws

CARD = {
    "process": ["e+ e- > b b~", "e+ e- > d d~"],
    "level": "hadrons",
    "beams": {"type": "ee", "sqrt_s": 91.2},
}


class DeepSet(torch.nn.Module):
    """Sums a function of each particle over its event (Zaheer et al., arXiv:1703.06114)."""

    def __init__(self, width: int = 32) -> None:
        super().__init__()
        linear, relu = torch.nn.Linear, torch.nn.ReLU
        self.particle = torch.nn.Sequential(linear(5, width), relu(), linear(width, width), relu())
        self.event = torch.nn.Sequential(linear(width, width), relu(), linear(width, 1))

    def forward(self, events: ws.Events) -> torch.Tensor:
        energy, kind = events.momenta[:, 0], events.ids.abs()
        is_lepton = (kind == 11) | (kind == 13)
        columns = [energy.log(), energy / 10, events.masses, kind == 22, is_lepton]
        learnt = self.particle(torch.stack([column.float() for column in columns], dim=1))
        sums = learnt.new_zeros(len(events), learnt.shape[1])
        return self.event(sums.index_add(0, events.event_of_particle(), learnt) / 10)[:, 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--batch", type=int, default=16384)
    options = parser.parse_args()

    device = "gpu" if ws.Device.gpu_available() and torch.cuda.is_available() else "cpu"
    network = DeepSet().to("cuda" if device == "gpu" else "cpu")
    optimiser = torch.optim.Adam(network.parameters(), lr=3e-3)
    stream = ws.stream(CARD, arrays="torch", particles="final", batch=options.batch, device=device)
    start = time.perf_counter()
    for step, events in enumerate(itertools.islice(stream, options.steps + 1)):
        is_b = events.processes == 1
        score = network(events)
        loss = torch.nn.functional.binary_cross_entropy_with_logits(score, is_b.float())
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        if step % 50 == 0 or step == options.steps:
            print(f"step {step}: {((score > 0) == is_b).float().mean():.1%} of fresh events right")
        if step == 0:  # the first step loads PyTorch's kernels
            start = time.perf_counter()
    rate = options.steps * options.batch / (time.perf_counter() - start)
    print(f"{rate:.3g} events a second, made and learnt from, on the {device.upper()}")


if __name__ == "__main__":
    main()
