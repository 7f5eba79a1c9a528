"""What is stored between visits."""
