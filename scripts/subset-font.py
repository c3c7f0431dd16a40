"""Usage: subset-font.py SOURCE.otf RESULT.otf

Cuts a face down to Latin, Greek and Cyrillic for building into the binary.

Of the font's features, only the kerning is kept. vitrine reads no GSUB, so the digits of equal
width are moved from there into the character map.
"""

import sys
from collections.abc import Iterator

from fontTools import subset
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables.otBase import BaseTable

UNICODES: str = (
    "20-7E,A0-17F,18F,1A0-1A1,1AF-1B0,218-21B,259,2BB-2BC,2C6-2C7,384-3CE,400-45F,"
    "490-49B,4A2-4A3,4AE-4B3,4B6-4BB,4D8-4D9,4E2-4E9,4EE-4EF,1E9E,1EA0-1EF9,"
    "2009-2015,2018-2022,2026,202F,2030,2032-2033,2039-203A,2070,2074-2079,2080-2089,"
    "20A6,20A8-20AE,20B1-20B2,20B4-20B5,20B8-20BA,20BC-20BF,2103,2109,2116,2122,2126,"
    "2190-2199,21BA-21BB,21D2,2212,221A,221E,2248,2260,2264-2265,23CE-23CF,"
    "25A0-25A1,25B2,25B6,25BC,25C0,25C6,25CB,25CF,2605-2606,2665,26A0,2713-2718,2764,FFFD"
)
# Inter lacks the heavy tick and the crosses that scripts often print, but has their light twins.
TWINS: dict[str, str] = {"✔": "✓", "✘": "✗", "✕": "×", "✖": "×"}


def subtables(table: BaseTable, feature: str) -> Iterator[BaseTable]:
    """The lookup subtables of one OpenType feature, in order."""
    records = [r for r in table.FeatureList.FeatureRecord if r.FeatureTag == feature]
    for index in sorted({i for r in records for i in r.Feature.LookupListIndex}):
        for subtable in table.LookupList.Lookup[index].SubTable:
            yield getattr(subtable, "ExtSubTable", subtable)


def use_tabular_digits(font: TTFont) -> None:
    tabular: dict[str, str] = {}
    for subtable in subtables(font["GSUB"].table, "tnum"):
        tabular.update(subtable.mapping)
    for table in font["cmap"].tables:
        for digit in range(ord("0"), ord("9") + 1):
            if digit in table.cmap:
                table.cmap[digit] = tabular.get(table.cmap[digit], table.cmap[digit])


def add_twins(font: TTFont) -> None:
    names = font.getBestCmap()
    for table in font["cmap"].tables:
        if table.isUnicode():
            for missing, twin in TWINS.items():
                table.cmap.setdefault(ord(missing), names[ord(twin)])


def main(source: str, result: str) -> None:
    font = TTFont(source, recalcTimestamp=False)
    use_tabular_digits(font)
    add_twins(font)

    options = subset.Options(
        notdef_outline=True, name_IDs=[0, 1, 2, 13, 14], layout_features=["kern"]
    )
    options.drop_tables += ["GSUB", "FFTM"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(UNICODES))
    subsetter.subset(font)
    font.save(result)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
