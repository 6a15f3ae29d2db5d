from eduadapt.portraits.admin import attention

__all__ = ["attention"]
