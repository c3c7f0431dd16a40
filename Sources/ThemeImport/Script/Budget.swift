import System

/// The limits of one run of a script, which nobody has vouched for.
final class Budget {
  /// How deeply a script's text may nest, and how deeply its calls and expressions may together.
  static let mostNesting = 400
  private static let mostDepth = 1500
  private static let mostBytes = 64 << 20

  /// The most steps of the script's start, and of each call of one of its callbacks.
  private let mostStepsAtOnce: Int
  private var stepsOfThisCall = 0
  private(set) var steps = 0
  private var depth = 0
  /// About how much memory the script's values take.
  var bytes = 0
  private var discarded: [[Key: Cell]] = []
  private var isFreeing = false

  init(mostStepsAtOnce: Int = 2_000_000) { self.mostStepsAtOnce = mostStepsAtOnce }

  func beginCall() { stepsOfThisCall = 0 }

  func spend(_ count: Int = 1) throws(Failure) {
    steps += count
    stepsOfThisCall += count
    guard stepsOfThisCall <= mostStepsAtOnce else {
      throw Failure("the script takes more than \(mostStepsAtOnce) steps at once")
    }
    guard bytes <= Budget.mostBytes else {
      throw Failure("the script takes more than \(Budget.mostBytes >> 20) MiB of memory")
    }
  }

  /// Counts the work of reading or copying a text.
  func spend(forBytes count: Int) throws(Failure) { try spend(count / 32) }

  /// Counts a step that may lead to others. `leave` must follow, unless this throws.
  func enter() throws(Failure) {
    try spend()
    guard depth < Budget.mostDepth else {
      throw Failure("the script's calls and expressions nest more than \(Budget.mostDepth) deep")
    }
    depth += 1
  }

  func leave() { depth -= 1 }

  /// Frees a table's cells in a loop. A long chain of tables would otherwise overflow the stack.
  func free(_ cells: inout [Key: Cell]) {
    discarded.append(cells)
    cells = [:]
    guard !isFreeing else { return }
    isFreeing = true
    while discarded.popLast() != nil {}
    isFreeing = false
  }
}
