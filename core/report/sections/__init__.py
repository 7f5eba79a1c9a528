"""What a workpaper says, one module a subject."""
