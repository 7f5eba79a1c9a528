"""A ranking that learns from verdicts, and the queue that it feeds."""
