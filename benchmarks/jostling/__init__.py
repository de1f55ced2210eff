"""Leads change the study in every way that they can, while annotators work and others read."""
