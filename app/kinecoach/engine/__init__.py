"""Poses in; repetitions, scores, faults and cues out."""
