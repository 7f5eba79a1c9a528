"""Files and frames in, an event log and an account of every row out."""
