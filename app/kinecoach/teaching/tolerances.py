"""How far each measure may stray: as far as the demonstrations did, and a margin."""

from collections.abc import Sequence

import numpy as np

from kinecoach.body.measures import POSITION
from kinecoach.body.pose import Array
from kinecoach.engine.alignment import Trace
from kinecoach.engine.checks import Comparer
from kinecoach.engine.judging import judge
from kinecoach.engine.signals import Signals
from kinecoach.exercise.format import Exercise, Rule
from kinecoach.exercise.reference import Reference
from kinecoach.teaching.template import Sample


def strayed_deg(comparer: Comparer, samples: Sequence[Sample]) -> Array:
    """For each sample and check, how far off the engine would find it at worst."""
    signals = Signals(comparer.reference)
    rows = []
    for sample in samples:
        progress = np.array([signals.progress(degrees) for degrees in sample.degrees.tolist()])
        if not np.isnan(progress).all():
            first = int(np.flatnonzero(~np.isnan(progress))[0])
            offsets = signals.offsets(sample.degrees[first], progress[first])
            trace = Trace(sample.time, progress, sample.degrees, sample.uncertainty_deg, offsets)
            rows.append(judge(comparer, trace, best_view=True).worst_deg)
    return np.array(rows)


def calibrated(exercise: Exercise, samples: Sequence[Sample]) -> Exercise:
    comparer = Comparer(Reference(exercise))
    strayed = strayed_deg(comparer, samples)
    rules = {}
    for name, rule in exercise.measures.items():
        columns = [at for at, check in enumerate(comparer.checks) if check.measure == name]
        usual = float(np.quantile(strayed[:, columns].max(axis=1), 0.8))
        rules[name] = Rule(role=rule.role, tolerance_deg=round(min(max(usual, 0) * 1.5 + 6, 180)))
    return exercise.model_copy(update={"measures": rules})
