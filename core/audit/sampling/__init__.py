"""Planning, drawing and evaluating audit samples."""
