"""Train the recognition network: see models/recognition.md."""

import argparse
from pathlib import Path

import numpy as np
import recorded
import torch
from generated import EXERCISES, NOTHING, STEPS, Take, exercising, idling
from network import JOINTS, Network, export
from torch import Tensor
from webcam import film

from kinecoach.body.landmarks import INDEX
from kinecoach.resources import MODELS

_BATCH = 64
_KEPT = [INDEX[name] for name in JOINTS]
# Of all takes, these shares are recorded exercise and generated idling; the rest is generated exercise.
_RECORDED, _IDLING = 0.14, 0.22


def gather(count: int, recordings: list[recorded.Recorded], random: np.random.Generator) -> list[Tensor]:
    """Points, visibility, labels, and whether the legs must be seen."""
    by_exercise = [found for name in EXERCISES if (found := [each for each in recordings if each.exercise_id == name])]

    def take(number: int) -> Take:
        kind = random.random()
        if kind < _RECORDED:
            found = by_exercise[number % len(by_exercise)]
            return found[random.integers(len(found))].take(random)
        return idling(random) if kind < _RECORDED + _IDLING else exercising(EXERCISES[number % NOTHING], random)

    def arrays(take: Take) -> tuple[np.ndarray, ...]:
        visibility = np.broadcast_to(take.visibility, take.points.shape[:2])
        return np.float32(take.points[:, _KEPT]), np.float32(visibility[:, _KEPT]), take.labels, take.needs_legs

    rows = [arrays(take(number)) for number in range(count)]
    return [torch.from_numpy(np.array(column)) for column in zip(*rows, strict=True)]


def train(takes: list[Tensor], batches: int) -> Network:
    network = Network(NOTHING + 1)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=batches, pct_start=0.1)
    memory, losses = None, []
    for batch in range(1, batches + 1):
        chosen = torch.randint(len(takes[0]), (_BATCH,))
        points, visibility, labels, needs_legs = (column[chosen] for column in takes)
        scores, memory = network(film(points, visibility, needs_legs, (labels == NOTHING).all(1)), memory)
        loss = torch.nn.functional.cross_entropy(scores.flatten(0, 1), labels.flatten(), label_smoothing=0.01)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
        # Half the takes begin with the memory of another, as when someone changes exercise.
        carried = torch.rand(1, _BATCH, 1) < 0.5
        memory = tuple(part.detach() * carried for part in memory)
        losses.append(loss.item())
        if batch % 500 == 0:
            right = (scores.argmax(-1) == labels)[:, STEPS // 2 :].float().mean()
            print(f"batch {batch}: loss {np.mean(losses[-500:]):.3f}, right {right:.2f}", flush=True)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds poses/uiprmd and poses/irds")
    parser.add_argument("--out", type=Path, default=MODELS / "recognition.onnx")
    parser.add_argument("--leave-out", nargs="*", default=[], metavar="PERSON", help="such as s01 or patient201")
    parser.add_argument("--takes", type=int, default=30000)
    parser.add_argument("--batches", type=int, default=8000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(arguments.seed)
    recordings = recorded.load(arguments.corpus, arguments.leave_out)
    takes = gather(arguments.takes, recordings, np.random.default_rng(arguments.seed))
    export(train(takes, arguments.batches), EXERCISES, arguments.out)


if __name__ == "__main__":
    main()
