"""The instructor's side: mark a class, and write its sheets, pages and report."""
