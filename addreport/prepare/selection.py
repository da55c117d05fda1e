from .batch import check_length

__all__ = ["check_length"]
