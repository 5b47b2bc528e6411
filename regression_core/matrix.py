"""Rows travel as one matrix, so that one pass summarises them. These name its columns, in any such array."""

PREDICTORS = slice(None, -1)
TARGET = -1
