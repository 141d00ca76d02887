"""The live page as a Panel app, and the server that `boundary-lab serve` puts round it."""
