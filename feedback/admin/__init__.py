from feedback.admin import library

__all__ = ["library"]
