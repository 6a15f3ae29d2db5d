from eduadapt.portraits.admin import attention, digest, portraits, tables, warning

__all__ = ["attention", "digest", "portraits", "tables", "warning"]
