"""What a visitor has chosen, as plain values. Nothing here imports Streamlit."""
