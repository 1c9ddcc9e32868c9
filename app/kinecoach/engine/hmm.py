"""Forward filtering of a hidden Markov model in continuous time. It knows nothing of bodies."""

import numpy as np

from kinecoach.body.pose import Array


def forward_step(belief: Array, rates_per_s: Array, elapsed_s: float, likelihood: Array) -> Array:
    """The belief over states after `elapsed_s` more seconds and one more observation.

    `rates_per_s[a, b]` is the rate of going from state a to state b. At most one jump is made per step.
    """
    leaving = rates_per_s.sum(axis=1)
    staying = np.exp(-leaving * elapsed_s)
    prior = belief * staying + (belief * (1 - staying) / leaving) @ rates_per_s
    posterior = prior * likelihood
    return np.asarray(posterior / posterior.sum())
