extension CaseIterable where Self: RawRepresentable<String> {
  /// Finds the case with this raw value.
  ///
  /// For an enum of more than 16 cases, `init(rawValue:)` builds a `Dictionary`. That waits for the
  /// kernel's random numbers, which can take seconds to become available in early boot.
  package init?(named name: String) {
    guard let found = Self.allCases.first(where: { $0.rawValue == name }) else { return nil }
    self = found
  }
}
