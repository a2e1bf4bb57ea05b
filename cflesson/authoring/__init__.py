"""`cflesson build`: generate the exercise and solution notebooks, and run every notebook."""
