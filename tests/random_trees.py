"""Seeded random tree files over every standard node that does not read a clock."""

import itertools
import random

LISTS = (
    *("Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback"),
    *("AsyncSequence", "AsyncFallback", "SequenceWithMemory"),
)
WRAPPERS = ("Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure")
OTHERS = (
    *("Parallel", "ParallelAll", "IfThenElse", "WhileDoElse", "Switch", "Repeat", "RetryUntilSuccessful"),
    *("RunOnce", "SubTree"),
)
KEYS = ("a", "b")


class RandomTree:
    def __init__(self, seed, skips, depth=4):
        self.random, self.skips, self.seed = random.Random(seed), skips, seed
        self.numbers, self.subtrees = itertools.count(), []
        top = self.scope(depth, KEYS)
        self.xml = (
            '<root BTCPP_format="4" main_tree_to_execute="main">\n'
            f'<BehaviorTree ID="main">{top}</BehaviorTree>\n{"".join(self.subtrees)}</root>'
        )

    def scope(self, depth, own_keys):
        """Keys are set before they are read, since the reference has no value for one that is not."""
        setting = "".join(f'<SetBlackboard output_key="{key}" value="1"/>' for key in own_keys)
        if not setting:
            return self.node(depth)
        once = f'<RunOnce then_skip="false"><Sequence>{setting}</Sequence></RunOnce>'
        return f"<Sequence>{once}{self.node(depth)}</Sequence>"

    def key(self):
        return self.random.choice(("", "", "@")) + self.random.choice(KEYS)

    def leaf(self):
        draw = self.random.random()
        if draw < 0.15:
            return f'<SetBlackboard output_key="{self.key()}" value="{self.random.randint(0, 3)}"/>'
        if draw < 0.22:
            return self.random.choice(("<AlwaysSuccess/>", "<AlwaysFailure/>"))
        return f'<Scripted name="{self.seed}.{next(self.numbers)}"/>'

    def subtree(self, depth):
        name, autoremap = f"tree{next(self.numbers)}", self.random.random() < 0.4
        remapped = {key: self.random.choice(("=", self.key())) for key in KEYS if self.random.random() < 0.5}
        top = self.scope(depth - 1, [] if autoremap else [key for key in KEYS if key not in remapped])
        self.subtrees.append(f'<BehaviorTree ID="{name}">{top}</BehaviorTree>\n')
        ports = "".join(f' {key}="{{{outer}}}"' for key, outer in remapped.items())
        return f'<SubTree ID="{name}" _autoremap="{str(autoremap).lower()}"{ports}/>'

    def node(self, depth):
        draw = self.random
        if not depth or (depth < 3 and draw.random() < 0.3):
            return self.leaf()
        tag, count, ports = draw.choice(LISTS + WRAPPERS + OTHERS), draw.randint(1, 4), {}
        if tag == "SubTree":
            return self.subtree(depth)
        if tag == "Parallel":
            ports = {port: draw.randint(-count, count) for port in ("success_count", "failure_count")}
        elif tag == "ParallelAll":
            ports = {"max_failures": draw.randint(-count, count)}
        elif tag in ("IfThenElse", "WhileDoElse"):
            count = draw.randint(2, 3)
        elif tag == "Switch":
            count = draw.choice((3, 3, 4, 5, 6, 7))
            tag, ports = f"Switch{count - 1}", {f"case_{case}": draw.randint(0, 3) for case in range(1, count)}
            ports["variable"] = f"{{{self.key()}}}"
        elif tag not in LISTS:
            count = 1
            if tag == "RunOnce":
                ports = {"then_skip": "true" if self.skips else "false"}
            elif tag not in WRAPPERS:
                ports = {"num_cycles" if tag == "Repeat" else "num_attempts": draw.randint(-1, 3)}
        nodes = [self.node(depth - 1) for _ in range(count)]
        if tag in ("IfThenElse", "WhileDoElse") and nodes[0].startswith("<Scripted"):
            nodes[0] = f"<Sequence>{nodes[0]}</Sequence>"  # the reference forgets to reset a bare one
        children = "".join(nodes)
        return f"<{tag}{''.join(f' {port}={str(value)!r}' for port, value in ports.items())}>{children}</{tag}>\n"
