"""A programme as a state machine: set-up, sets, rests, pain and the standard tests. It reads no clock."""
