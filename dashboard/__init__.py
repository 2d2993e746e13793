"""The Streamlit pages: widgets and layout only."""
