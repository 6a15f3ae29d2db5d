"""Work for the worker. Web processes never import this, nor the SciPy behind it."""
