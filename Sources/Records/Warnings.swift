/// What has gone wrong with a file. Only the first thing is told.
package struct Warnings {
  private var waiting: [String] = []
  private var isUsedUp = false

  mutating func add(_ text: String) {
    if !isUsedUp { waiting = [text] }
    isUsedUp = true
  }

  package mutating func take() -> [String] {
    defer { waiting = [] }
    return waiting
  }
}
