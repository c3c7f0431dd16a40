/// Something that went wrong, in words for the user.
package struct Failure: Error, Equatable {
  package let message: String

  package init(_ message: String) { self.message = message }

  /// Joins what was attempted and why it failed, as in "cannot open /x: No such file or directory".
  package init(_ attempt: String, _ cause: Errno) { message = "\(attempt): \(cause.text)" }
}

/// Evaluates `body`, and turns its `Errno` into a `Failure` that says what was attempted.
///
/// `what` completes the words "cannot …", as in `attempt("open \(path)", File.open(path, flags))`.
@discardableResult
package func attempt<Result>(
  _ what: @autoclosure () -> String, _ body: @autoclosure () throws(Errno) -> Result
) throws(Failure) -> Result {
  do {
    return try body()
  } catch {
    throw Failure("cannot \(what())", error)
  }
}
