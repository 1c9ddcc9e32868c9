"""Train the alignment LSTM. models/alignment.md is its card.

python models/alignment/train.py ../shared/corpus [--leave-out PERSON_OR_EXERCISE ...] [--out FILE]
"""

import argparse
import pickle
from collections.abc import Collection
from pathlib import Path

import generated
import numpy as np
import recorded
import torch
from streams import UNKNOWN, Stream, with_false_strays
from torch import Tensor, nn

from kinecoach.resources import MODELS

SEED = 7
_PERFORMANCES = 600
_MEMORY, _WINDOW, _BATCH, _STEPS = 32, 160, 48, 3000
_REAL_SHARE = 0.45
_FOREIGN_WEIGHT = torch.tensor(0.7)  # to ignore a patient's attempt is worse than to count something else

Window = tuple[np.ndarray, ...]  # inputs, phases and foreign, as in a Stream


class Network(nn.Module):
    def __init__(self, signals: int) -> None:
        super().__init__()
        self.read = nn.Sequential(nn.Linear(signals, _MEMORY), nn.Tanh())
        self.lstm = nn.LSTM(_MEMORY, _MEMORY)
        self.answer = nn.Linear(_MEMORY, 5)  # four phases, and "something else"

    def scores(self, inputs: Tensor, memory: tuple[Tensor, ...] | None = None) -> tuple[Tensor, tuple[Tensor, Tensor]]:
        outputs, after = self.lstm(self.read(inputs * 2), memory)
        return self.answer(outputs), after

    def forward(self, signals: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """One step: the chance of each phase, the log odds of something else, and the new memory."""
        scores, after = self.scores(signals[None, None], memory.split(1))
        return torch.cat((scores[0, 0, :4].softmax(-1), scores[0, 0, 4:])), torch.cat(after)


def gather(corpus: Path) -> tuple[list[Stream], list[Stream]]:
    random = np.random.default_rng(SEED)
    takes = recorded.labelled_takes(corpus)
    correct = [file for file in takes if file.stem.endswith("_correct")]
    real = [each for file, spans in takes.items() for each in recorded.streams(file, spans, correct, random)]
    return real, [each for _ in range(_PERFORMANCES) for each in generated.streams(random)]


def fit(real: list[Stream], made: list[Stream]) -> Network:
    torch.manual_seed(SEED)
    random = np.random.default_rng(SEED)
    network = Network(real[0].inputs.shape[1])
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.03)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=_STEPS)
    streams = real + made
    chances = np.concatenate((_REAL_SHARE * _interest(real), (1 - _REAL_SHARE) * _interest(made)))
    for step in range(_STEPS):
        drawn = [_window(streams[index], random) for index in random.choice(len(streams), _BATCH, p=chances)]
        windows = [_cut_in(window, before, random) for window, before in zip(drawn, drawn[1:] + drawn[:1], strict=True)]
        inputs, phases, foreign = (torch.from_numpy(np.stack(each, 1)) for each in zip(*windows, strict=True))
        scores, _ = network.scores(inputs + 0.02 * torch.randn_like(inputs))
        known = foreign != UNKNOWN
        loss = nn.functional.cross_entropy(scores[..., :4].flatten(0, 1), phases.flatten(), ignore_index=UNKNOWN)
        loss += nn.functional.binary_cross_entropy_with_logits(
            scores[..., 4][known], foreign[known].float(), pos_weight=_FOREIGN_WEIGHT
        )
        optimiser.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimiser.step()
        schedule.step()
        if step % 400 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)
    return network.eval()


def _interest(streams: list[Stream]) -> np.ndarray:
    """Streams with more movement in them are drawn more often, but one long take must not crowd out the rest."""
    weights = np.sqrt(
        [min((each.foreign != UNKNOWN).sum(), 600) + 10 * (each.phases != UNKNOWN).any() for each in streams]
    )
    return weights / weights.sum()


def _window(stream: Stream, random: np.random.Generator) -> Window:
    start = max(random.integers(-_WINDOW // 4, max(len(stream.phases) - _WINDOW // 2, 1)), 0)
    inputs, phases, foreign = (each[start : start + _WINDOW] for each in (stream.inputs, stream.phases, stream.foreign))
    inputs = with_false_strays(inputs, random) if random.random() < 0.6 else inputs
    lacking = (0, _WINDOW - len(phases))
    return np.pad(inputs, (lacking, (0, 0))), *(
        np.pad(each, lacking, constant_values=UNKNOWN) for each in (phases, foreign)
    )


def _cut_in(window: Window, before: Window, random: np.random.Generator) -> Window:
    """At times a stream begins with some of another, so that what someone did a moment ago is not held against them."""
    frames = random.integers(5, 50) * (random.random() < 0.35)
    start = random.integers(_WINDOW // 4)
    return tuple(
        np.concatenate((theirs[start : start + frames], own[: _WINDOW - frames]))
        for own, theirs in zip(window, before, strict=True)
    )


def train(corpus: Path, out: Path, left_out: Collection[str], cache: Path | None) -> None:
    torch.set_num_threads(1)
    if cache and cache.exists():
        streams = pickle.loads(cache.read_bytes())
    else:
        streams = gather(corpus)
        if cache:
            cache.write_bytes(pickle.dumps(streams))
    real, made = ([each for each in kind if each.sources.isdisjoint(left_out)] for kind in streams)
    print(f"{sum(len(each.phases) for each in real)} real frames, {sum(len(each.phases) for each in made)} generated")
    example = (torch.zeros(real[0].inputs.shape[1]), torch.zeros(2, 1, _MEMORY))
    names = {"input_names": ["signals", "memory"], "output_names": ["evidence", "new_memory"]}
    torch.onnx.export(fit(real, made), example, out, dynamo=False, **names)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--leave-out", nargs="*", default=[], help="people and exercise ids")
    parser.add_argument("--out", type=Path, default=MODELS / "alignment.onnx")
    parser.add_argument("--cache", type=Path, help="keep the gathered streams here, for the next run")
    args = parser.parse_args()
    train(args.corpus, args.out, args.leave_out, args.cache)


if __name__ == "__main__":
    main()
