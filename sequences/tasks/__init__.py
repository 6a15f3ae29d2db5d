"""Work for the worker. Web processes never import this."""
