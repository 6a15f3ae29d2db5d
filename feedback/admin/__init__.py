from feedback.admin import concepts, learning, library

__all__ = ["concepts", "learning", "library"]
