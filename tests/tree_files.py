"""Writes small tree files."""


def document(body, **subtrees):
    """The main tree's nodes start on line 2."""
    others = "".join(f'<BehaviorTree ID="{name}">{nodes}</BehaviorTree>\n' for name, nodes in subtrees.items())
    main = f'<BehaviorTree ID="main">\n{body}\n</BehaviorTree>\n'
    return f'<root BTCPP_format="4" main_tree_to_execute="main">{main}{others}</root>'


def write_tree(folder, body, **subtrees):
    path = folder / f"tree{len(list(folder.iterdir()))}.xml"
    path.write_text(document(body, **subtrees), "utf-8")
    return path
