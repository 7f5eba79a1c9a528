"""What a method would catch in the open log."""
