"""How a text file parts its fields, marks its decimals and names its columns."""

import csv
import re
from collections import Counter

from qarena.errors import InputError
from qarena.files.spreadsheet import plain_text
from qarena.qtables.table import VALUE_NAMES

UNNAMED = ""
"""The heading that pandas and R give the numbers of the rows."""
_MINUS_SIGN = "\N{MINUS SIGN}"

STARTS_WITH_NUMBER = re.compile(rf'[-+{_MINUS_SIGN}]?(\.?\d[\d.e+-]*|nan|inf|infinity)([\s,;|"]|$)', re.I)
_SEPARATOR_OTHER_THAN_COMMA = re.compile(rf'[;|]|[\d"][^\S\n]+[-+{_MINUS_SIGN}"\d]')
_QUOTED_DECIMAL_COMMA = re.compile(r'"([^",\n]*\d),(\d[^",\n]*)"')
# A mark that cannot be grouping thousands, as the one in 1,234 or 1.234 could.
_SURELY_DECIMAL = re.compile(r"(?<!\d)0?[.,]\d|\d{4}[.,]\d|\d[.,](?!\d{3}(?![\dEe]))\d")


class Dialect:
    """A dialect is what a file's first rows show about its spelling. `axes` is a hint."""

    def __init__(self, sample: list[str], heading: str, axes: int | None) -> None:
        text = "\n".join(sample)
        commas = max(line.count(",") for line in sample)
        self.heading = heading
        self.marks: set[str] = set()
        self.surely_decimal = False
        # Lines such as 0,5 are single values, unless a heading or a key of several digits says otherwise.
        pairs = "." in text or "," in heading or all(re.match(r"\d\d+,", line) for line in sample)
        # Commas part the indices in 0,1,2 0.5, whatever stands before the value.
        listed = "." in text and all(re.match(r"\d+,\d+,\d+[,\s]", line) for line in sample)
        if listed or (commas and not _SEPARATOR_OTHER_THAN_COMMA.search(text) and (commas > 1 or pairs)):
            self.separator = ","
        else:
            self.separator = next((mark for mark in ";|\t" if mark in text), " ")

        # Java's printf writes 0,39 in many locales, even between commas. One field too many gives it away.
        self.split_value = None
        if self.separator == "," and axes and commas == axes + 2 and "." not in text and not heading:
            self.split_value = re.compile(rf"^((?:[^,\n]*,){{{axes}}}[^,\n]*),(?=\d[^,\n]*,\s?\d+$)", re.M)

    def spaced(self, text: str) -> str:
        """Return `text` with decimal points, and one blank between fields. An empty field leaves its row short."""
        if self.separator == ",":
            if self.split_value:
                text = self.split_value.sub(r"\1.", text)
            if "." in text:
                self.marks.add(".")
            if '"' in text:
                text, quoted = _QUOTED_DECIMAL_COMMA.subn(r"\1.\2", text)
                self.marks.update("," if quoted else "")
            text = text.replace(",", " ")
        else:
            self.marks.update(mark for mark in ".," if mark in text)
            text = text.replace(",", ".")
        if self.marks and not self.surely_decimal:
            self.surely_decimal = bool(_SURELY_DECIMAL.search(text))
        for filler in '\t\N{NO-BREAK SPACE};|"':
            text = text.replace(filler, " ")
        while "  " in text:
            text = text.replace("  ", " ")
        return text.replace(" \n", "\n").replace("\n ", "\n").strip(" ").replace(_MINUS_SIGN, "-")

    def check_marks(self) -> None:
        """Refuse numbers whose commas or points may be grouping thousands."""
        advice = "Save the numbers without thousands separators"
        if len(self.marks) == 2:
            raise InputError(f"Some numbers have a point and some a comma. {advice}, with one decimal mark.")
        if self.marks and not self.surely_decimal and ("," in self.marks or self.separator == ";"):
            (mark,) = self.marks
            raise InputError(
                f"Numbers like 1{mark}234 could be decimals or thousands. {advice}, and with four decimals."
            )

    def width(self, sample: list[str]) -> int:
        """Count the numbers that a row should have. The first row may be the faulty one."""
        widths = Counter(line.count(" ") + 1 for line in self.spaced("\n".join(sample)).split("\n"))
        names = [field.strip().lower() for field in self._headings() if field.strip()]
        if len(names) in widths and VALUE_NAMES.intersection(names) and self._headings()[0]:
            return len(names)
        return max(widths, key=lambda width: (widths[width], width))

    def _headings(self) -> list[str]:
        heading = self.heading.removeprefix("# ").strip(" ")[: csv.field_size_limit()]
        if self.separator == " ":
            heading = heading.replace("\t", " ")
        return next(csv.reader([heading], delimiter=self.separator, skipinitialspace=True), [])

    def names(self, width: int) -> list[str] | None:
        """Return the heading's fields if there is one for each column. Otherwise it was a title."""
        fields = self._headings()
        names = [plain_text(field.strip()) for field in fields if field.strip()]
        if len(names) == width - 1 and VALUE_NAMES.intersection(map(str.lower, names)) and not fields[0]:
            names = [UNNAMED, *names]
        if len(names) == width:
            if sum(bool(STARTS_WITH_NUMBER.fullmatch(name)) for name in names) > width // 2:
                raise InputError(f"The first row starts with {names[0][:40]!r} where a number should be.")
            return names
        if width > 1 and len(names) > 2 and VALUE_NAMES.intersection(map(str.lower, names[-2:])):
            raise InputError(f"The header names {len(names)} columns, but the first row has {width} numbers.")
        return None
