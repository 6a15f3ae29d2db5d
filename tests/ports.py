from benchmarks.site.processes import free_port

__all__ = ["free_port"]
