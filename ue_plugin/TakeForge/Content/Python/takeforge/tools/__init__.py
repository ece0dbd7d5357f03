"""Joins the core and the editor: each tool turns a take into a plan. None is known here by name."""
