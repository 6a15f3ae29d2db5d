from feedback.admin import learning, library

__all__ = ["learning", "library"]
