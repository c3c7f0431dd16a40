extension String {
  /// "; did you mean 'x'?" for the one of `choices` that this is most likely a slip of, if any is
  /// close.
  package func suggestion(from choices: [String]) -> String {
    let typed = Array(utf8.prefix(100))
    let letters = typed.sorted()
    var best = (text: "", distance: Swift.max(2, typed.count / 2) + 1)
    for choice in choices where abs(choice.utf8.count - typed.count) < best.distance {
      let meant = Array(choice.utf8)
      // Swapped letters are the commonest slip, though they are two edits.
      let isSwap = meant.count == typed.count && meant.sorted() == letters
      let distance = editDistance(typed, meant) - (isSwap ? 1 : 0)
      if distance < best.distance { best = ("; did you mean '\(choice)'?", distance) }
    }
    return best.text
  }
}

private func editDistance(_ first: [UInt8], _ second: [UInt8]) -> Int {
  var row = Array(0...second.count)
  for (index, byte) in first.enumerated() {
    var diagonal = row[0]
    row[0] = index + 1
    for column in second.indices {
      let replacing = diagonal + (byte == second[column] ? 0 : 1)
      diagonal = row[column + 1]
      row[column + 1] = min(replacing, diagonal + 1, row[column] + 1)
    }
  }
  return row[second.count]
}
