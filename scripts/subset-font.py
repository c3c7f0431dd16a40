"""Usage: subset-font.py SOURCE.otf RESULT.otf

Cuts a face down to Latin, Greek and Cyrillic for building into the binary.

FreeType alone reads neither GSUB nor GPOS, so two things that they hold are moved to where
it looks: digits of equal width go into the character map, and kerning into a 'kern' table.
"""

import sys
from collections.abc import Iterator

from fontTools import subset
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables._k_e_r_n import KernTable_format_0
from fontTools.ttLib.tables.otBase import BaseTable

UNICODES: str = (
    "20-7E,A0-17F,18F,1A0-1A1,1AF-1B0,218-21B,259,2BB-2BC,2C6-2C7,384-3CE,400-45F,"
    "490-49B,4A2-4A3,4AE-4B3,4B6-4BB,4D8-4D9,4E2-4E9,4EE-4EF,1E9E,1EA0-1EF9,"
    "2009-2015,2018-2022,2026,202F,2030,2039-203A,20AC,20B4,20BD,2116,2122,2190-2193,2212,"
    "2713,2717,FFFD"
)
KERNED: list[int] = [*range(0x21, 0x30), *range(0x3A, 0x7F), *range(0x410, 0x450)]
# Each takes six bytes, and the weaker ones move a letter by a fraction of a pixel.
MOST_PAIRS: int = 1500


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


def kerning_pairs(font: TTFont) -> dict[tuple[str, str], int]:
    names = font.getBestCmap()
    glyphs = {names[code] for code in KERNED}
    pairs: dict[tuple[str, str], int] = {}
    for subtable in subtables(font["GPOS"].table, "kern"):
        for index, left in enumerate(subtable.Coverage.glyphs):
            if left not in glyphs:
                continue
            if subtable.Format == 1:
                records = {r.SecondGlyph: r for r in subtable.PairSet[index].PairValueRecord}
            else:
                row = subtable.Class1Record[subtable.ClassDef1.classDefs.get(left, 0)]
                classes = subtable.ClassDef2.classDefs
                records = {right: row.Class2Record[classes.get(right, 0)] for right in glyphs}
            for right in glyphs & records.keys():
                pairs.setdefault((left, right), getattr(records[right].Value1, "XAdvance", 0))
    strongest = sorted(pairs.items(), key=lambda pair: (-abs(pair[1]), pair[0]))
    return {pair: amount for pair, amount in strongest[:MOST_PAIRS] if amount}


def main(source: str, result: str) -> None:
    font = TTFont(source, recalcTimestamp=False)
    use_tabular_digits(font)
    kern = KernTable_format_0()
    kern.coverage, kern.kernTable = 1, kerning_pairs(font)

    options = subset.Options(notdef_outline=True, name_IDs=[0, 1, 2, 13, 14], layout_features=[])
    options.drop_tables += ["GSUB", "GPOS", "GDEF", "FFTM"]
    subsetter = subset.Subsetter(options)
    subsetter.populate(unicodes=subset.parse_unicodes(UNICODES))
    subsetter.subset(font)

    font["kern"] = newTable("kern")
    font["kern"].version, font["kern"].kernTables = 0, [kern]
    font.save(result)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
