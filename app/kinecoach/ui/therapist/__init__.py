"""The physiotherapist's screens: teach, edit, prescribe and review."""
