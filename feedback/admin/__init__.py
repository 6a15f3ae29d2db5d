from feedback.admin import concepts, learning, library, teaching

__all__ = ["concepts", "learning", "library", "teaching"]
