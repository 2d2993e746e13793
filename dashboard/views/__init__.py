"""The pages. Each is a script that the shell runs; see pages.py."""
