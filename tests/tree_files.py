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


def status_of(scene, name, ship=0):
    """That of the first node with this label or type."""
    nodes = scene.batch.tree_of(0, ship).nodes
    index = next(index for index, node in enumerate(nodes) if name in (node.label, node.type.name))
    return scene.batch.node_statuses(0, ship)[index]
