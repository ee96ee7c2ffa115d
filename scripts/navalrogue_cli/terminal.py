"""Terminal output. Names and paths come from users, so nothing printed here is read as markup."""

from rich.console import Console

out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)
