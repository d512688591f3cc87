"""Write the generated pages of the manual again, and the `output` blocks of each page that is named.

python tests/refresh_manual.py [PAGE...]
"""

import sys
import tempfile
from pathlib import Path

from manual import generated
from manual.examples import ROOT, examples, refreshed, run


def refresh_outputs(page):
    blocks, text = examples(page), page.read_text("utf-8")
    while blocks and not blocks[-1].output:
        blocks.pop()
    with tempfile.TemporaryDirectory() as folder:
        printed = run(blocks, Path(folder))
    for block, new in reversed(list(zip(blocks, printed, strict=True))):
        if block.output:
            start, end = block.output_span
            text = text[:start] + refreshed(block.output, new) + text[end:]
    page.write_text(text, "utf-8")


if __name__ == "__main__":
    for name, write in generated.PAGES.items():
        (ROOT / name).write_text(write(), "utf-8")
    for name in sys.argv[1:]:
        refresh_outputs(Path(name))
