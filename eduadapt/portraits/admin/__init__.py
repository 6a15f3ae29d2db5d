from eduadapt.portraits.admin import attention, tables

__all__ = ["attention", "tables"]
