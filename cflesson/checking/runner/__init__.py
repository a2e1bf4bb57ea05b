"""The side that runs a learner's code. No expected value ever comes here."""
