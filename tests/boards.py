"""Writing small canvases and drawings."""

import json


def canvas(*cards, edges=(), **more):
    nodes = [
        {"id": str(n), "type": "text", "x": 300 * n, "y": 0, "width": 200, "height": 90}
        | ({"text": card} if isinstance(card, str) else card)
        for n, card in enumerate(cards)
    ]
    links = [{"fromNode": str(a), "toNode": str(b), "label": label} for a, b, label in edges]
    return json.dumps({"nodes": nodes, "edges": links, **more}, indent=1).encode()


def file_card(path):
    return {"type": "file", "file": path}


def scene(*elements, **more):
    box = {"type": "text", "x": 0, "y": 0, "width": 90, "height": 25}
    listed = [box | {"id": f"element{n}"} | each for n, each in enumerate(elements)]
    return json.dumps({"type": "excalidraw", "elements": listed, **more})


def drawing(source, sections="", language="json"):
    head = "---\nexcalidraw-plugin: parsed\n---\nOn the back.\n\n# Excalidraw Data\n"
    return f"{head}{sections}\n%%\n## Drawing\n```{language}\n{source}\n```\n%%".encode()
