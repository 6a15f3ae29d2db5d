from eduadapt.portraits.models.attention import AttentionRules, Note, Signs, Survey

__all__ = ["AttentionRules", "Note", "Signs", "Survey"]
