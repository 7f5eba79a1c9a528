"""What the dashboard's web server adds to Streamlit."""
