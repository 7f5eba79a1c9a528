"""An account, vendor or performer against its own past and against its peers."""
