"""Canvases and Excalidraw drawings: notes whose parts have places."""
