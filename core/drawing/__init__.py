"""Tables in, DOT and Plotly figures out."""
