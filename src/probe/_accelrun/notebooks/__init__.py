"""The probe inside an IPython kernel."""
