"""Cameras, video files and pose estimators."""
