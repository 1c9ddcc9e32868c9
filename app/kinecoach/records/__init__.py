"""The store of everything done, the files that carry it between computers, and the reports."""
