/// The kerning of pairs of glyphs in a font's GPOS table.
///
/// Most fonts of today have their kerning only there, and FreeType does not read it. HarfBuzz does,
/// but the static binary cannot load that, and it would cost every screen a megabyte.
///
/// The feature `kern` names some lookups, each of which is a list of subtables. Within one lookup
/// the first subtable that knows a pair decides, and the results of the lookups add up. The numbers
/// below are offsets and sizes from the OpenType specification, whose names the comments give.
struct PairKerning {
  private enum LookupType {
    static let pair = 2
    /// Such a subtable only points to another one, which lies too far away for 16 bits.
    static let indirect = 9
  }

  /// A broken font can claim any number of lookups and subtables.
  private static let mostOfAnything = 256

  private var lookups: [[ByteView]] = []

  var isEmpty: Bool { lookups.isEmpty }

  init(gpos: ByteView) {
    let features = gpos.following(offsetAt: 6)
    let lookupList = gpos.following(offsetAt: 8)
    var indices: [Int] = []
    for record in features.places(countAt: 0, size: 6) where features.has("kern", at: record) {
      let feature = features.following(offsetAt: record + 4)
      for place in feature.places(countAt: 2, size: 2).prefix(PairKerning.mostOfAnything) {
        let index = feature.unsigned16(at: place)
        if !indices.contains(index) { indices.append(index) }
      }
      guard indices.count < PairKerning.mostOfAnything else { break }
    }
    lookups = indices.map { PairKerning.subtables(of: lookupList.following(offsetAt: 2 + 2 * $0)) }
  }

  private static func subtables(of lookup: ByteView) -> [ByteView] {
    let type = lookup.unsigned16(at: 0)
    return lookup.places(countAt: 4, size: 2).prefix(mostOfAnything).compactMap { place in
      let subtable = lookup.following(offsetAt: place)
      guard type == LookupType.indirect else { return type == LookupType.pair ? subtable : nil }
      let isForPairs = subtable.unsigned16(at: 2) == LookupType.pair
      return isForPairs ? subtable.part(from: subtable.length(at: 4)) : nil
    }
  }

  /// Returns what to add to the advance of `left` before `right`, in the font's own units.
  func adjustment(_ left: Int, _ right: Int) -> Int {
    var sum = 0
    for lookup in lookups {
      for subtable in lookup {
        guard let amount = PairKerning.adjustment(left, right, in: subtable) else { continue }
        sum += amount
        break
      }
    }
    return sum
  }

  /// Reads a PairPos subtable. Its first format lists pairs of glyphs, and its second has a matrix
  /// of classes of glyphs.
  private static func adjustment(_ left: Int, _ right: Int, in table: ByteView) -> Int? {
    guard let index = table.following(offsetAt: 2).coverageIndex(of: left) else { return nil }
    // A ValueFormat has one bit for each 16-bit field of a value. The third field is the advance.
    let format = table.unsigned16(at: 4)
    let valueSize = 2 * (format.nonzeroBitCount + table.unsigned16(at: 6).nonzeroBitCount)
    let advanceBit = 4
    func advance(in value: ByteView) -> Int {
      let fieldsBefore = (format & (advanceBit - 1)).nonzeroBitCount
      return format & advanceBit == 0 ? 0 : value.signed16(at: 2 * fieldsBefore)
    }

    if table.unsigned16(at: 0) == 1 {
      let pairs = table.following(offsetAt: 10 + 2 * index)
      let pair = pairs.record(for: right, countAt: 0, size: 2 + valueSize, lastGlyphAt: 0)
      return pair.map { advance(in: pairs.part(from: $0 + 2)) }
    }
    let row = table.following(offsetAt: 8).glyphClass(of: left)
    let column = table.following(offsetAt: 10).glyphClass(of: right)
    let cell = row &* table.unsigned16(at: 14) &+ column
    return advance(in: table.part(from: 16 &+ cell &* valueSize))
  }
}

extension ByteView {
  /// Returns the table that a 16-bit offset points to.
  fileprivate func following(offsetAt place: Int) -> ByteView {
    let offset = unsigned16(at: place)
    return part(from: offset == 0 ? count : offset)
  }

  /// Returns the offsets of the records that follow a 16-bit count.
  fileprivate func places(countAt place: Int, size: Int) -> StrideTo<Int> {
    stride(from: place + 2, to: place + 2 + unsigned16(at: place) * size, by: size)
  }

  /// Searches sorted records, each of which starts with a glyph and has the last glyph of its range
  /// at `lastGlyphAt`. Returns the offset of the record that holds `glyph`.
  fileprivate func record(for glyph: Int, countAt place: Int, size: Int, lastGlyphAt: Int) -> Int? {
    var low = 0
    var high = unsigned16(at: place)
    while low < high {
      let middle = (low + high) / 2
      let record = place + 2 + middle * size
      if glyph < unsigned16(at: record) {
        high = middle
      } else if glyph > unsigned16(at: record + lastGlyphAt) {
        low = middle + 1
      } else {
        return record
      }
    }
    return nil
  }

  /// Reads a Coverage table, which is a list of glyphs or of ranges.
  fileprivate func coverageIndex(of glyph: Int) -> Int? {
    if unsigned16(at: 0) == 1 {
      return record(for: glyph, countAt: 2, size: 2, lastGlyphAt: 0).map { ($0 - 4) / 2 }
    }
    guard let range = record(for: glyph, countAt: 2, size: 6, lastGlyphAt: 2) else { return nil }
    return unsigned16(at: range + 4) + glyph - unsigned16(at: range)
  }

  /// Reads a ClassDef table, which is an array or a list of ranges. Other glyphs are in class 0.
  fileprivate func glyphClass(of glyph: Int) -> Int {
    if unsigned16(at: 0) == 1 {
      let index = glyph - unsigned16(at: 2)
      return index >= 0 && index < unsigned16(at: 4) ? unsigned16(at: 6 + 2 * index) : 0
    }
    let range = record(for: glyph, countAt: 2, size: 6, lastGlyphAt: 2)
    return range.map { unsigned16(at: $0 + 4) } ?? 0
  }
}
