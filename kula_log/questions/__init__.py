"""The designer's questions, each a file in `sql/`, and the choice of games to ask them of."""
