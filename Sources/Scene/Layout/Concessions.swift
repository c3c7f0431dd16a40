/// One way in which a screen with much to say makes room, in the order in which they are tried.
///
/// What has no room even then gives way by itself: lists fold, the log loses its oldest lines, the
/// facts beyond four and the small code go, and the rest is paged.
enum Concession: CaseIterable {
  case closeGaps
  /// A choice's note moves to the end of its line.
  case oneLineChoices
  case tightResults
  case smallLogo
  case logoBesideTitle
  /// The rows of a running list and the choices stand closer.
  case tightRows
  /// The rows of an outcome have two thirds of their size, where a point has two pixels or more.
  case smallResults
  /// Passed rows lose their durations.
  case twoColumns
  /// Passed rows lose the values that have no room.
  case threeColumns
  case smallSeal
  case smallTitle
  case noLogo
  /// A running row no longer wraps.
  case oneLineRows
}

extension [Concession] {
  /// Returns the concessions that content needs, beyond these. `lack` tells by how many pixels the
  /// content is too high under a choice of them, and `first` is its result for these, if that is known.
  ///
  /// Each is made in turn until nothing is lacking. Then each that is not needed after all is undone,
  /// the last first. For example, a logo that has first shrunk gets its size back if putting rows into
  /// two columns has made room enough.
  func settled(lacking first: Int? = nil, lack: ([Concession]) -> Int) -> [Concession] {
    var made = self
    var least = first ?? lack(made)
    for concession in Concession.allCases where least > 0 && !contains(concession) {
      made.append(concession)
      least = lack(made)
    }
    for concession in made.dropFirst(count).reversed() {
      let others = made.filter { $0 != concession }
      let lackWithout = lack(others)
      // What has to fold or page anyway gains too little from a smaller title.
      guard lackWithout <= least || (least > 0 && concession == .smallTitle) else { continue }
      made = others
      least = lackWithout
    }
    return made
  }
}
