"""`knowledge career`"""
