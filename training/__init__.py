"""Short recipes. Run one from the checkout with `python -m training.NAME --help`."""
