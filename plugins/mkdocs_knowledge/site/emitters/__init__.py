"""The emitters of the files that are made from the whole wiki."""
