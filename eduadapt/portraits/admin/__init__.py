from eduadapt.portraits.admin import attention, portraits, tables

__all__ = ["attention", "portraits", "tables"]
