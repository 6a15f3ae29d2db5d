"""The mathematics of groups of students, with no Django. Only the worker imports `clusters`, which needs SciPy."""
