"""The archive of data and code, for a repository.

see what each analysis read → take the raw files, or their used part → rebuild in an empty folder → describe
"""
