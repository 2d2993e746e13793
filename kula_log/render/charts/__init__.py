"""Charts as Vega-Lite dicts, for the dashboard and the reports alike.

Users' text goes into a chart only as data, never into an expression or a field's name.
"""
