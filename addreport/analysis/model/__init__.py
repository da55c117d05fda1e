"""The fitted model: adjustment, basis, axes and rule. It knows no files, labels or options."""
