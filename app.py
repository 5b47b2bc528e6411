"""`streamlit run app.py` starts the dashboard."""

from regression_core.dashboard.app import run

run()
