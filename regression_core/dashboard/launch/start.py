"""The script that `lambdascope` has Streamlit run. Streamlit finds its settings in the folder beside it."""

from regression_core.dashboard.app import run

run()
