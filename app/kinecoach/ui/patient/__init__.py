"""The screens that a patient sees."""
