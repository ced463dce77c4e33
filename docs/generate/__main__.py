"""Write the reference pages into docs/."""

from pathlib import Path

from docs.generate import api, commands, keys, socs

PAGES = {"api.md": api.page, "commands.md": commands.page, "keys.md": keys.page, "socs.md": socs.page}

if __name__ == "__main__":
    for name, page in PAGES.items():
        (Path(__file__).parents[1] / name).write_text(page(), encoding="utf-8")
