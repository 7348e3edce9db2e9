"""Labelled blocks on a sheet, in no file format."""
