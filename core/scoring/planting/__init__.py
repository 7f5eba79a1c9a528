"""Known schemes planted in a copy of a log, to see which of them a method would catch."""
