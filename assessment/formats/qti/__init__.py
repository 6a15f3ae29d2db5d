"""Read QTI 1.2 and 2.1."""

from assessment.formats.qti.packages import QTI_ROOTS, read_qti, read_qti_package

__all__ = ["QTI_ROOTS", "read_qti", "read_qti_package"]
