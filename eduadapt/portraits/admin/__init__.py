from eduadapt.portraits.admin import attention, portraits, tables, warning

__all__ = ["attention", "portraits", "tables", "warning"]
