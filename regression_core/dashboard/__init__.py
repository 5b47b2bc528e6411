"""The pages. No other package imports Streamlit."""
