"""The drawn figure and the skeleton overlay."""
