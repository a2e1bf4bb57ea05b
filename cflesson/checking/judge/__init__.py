"""The side that holds the cases and expected values. No code of a learner's runs here."""
