import CSystem

/// Something that went wrong, in words for the user.
package struct Failure: Error, Equatable {
  package let message: String

  package init(_ message: String) { self.message = message }

  /// For example "cannot open /x: No such file or directory".
  package init(_ attempt: String, _ cause: Errno) { message = "\(attempt): \(cause.text)" }
}

package struct Errno: Error, Equatable {
  package let code: Int32

  package init(_ code: Int32) { self.code = code }

  package static var last: Errno { Errno(shim_errno()) }

  var meansTryAgain: Bool { code == EAGAIN || code == EINTR }

  package var text: String { String(cString: strerror(code)) }
}

/// Makes a system call again while signals interrupt it, and throws where it returns -1.
@discardableResult
package func systemCall<Result: SignedInteger>(_ call: () -> Result) throws(Errno) -> Result {
  while true {
    let result = call()
    if result != -1 { return result }
    if Errno.last.code != EINTR { throw Errno.last }
  }
}

/// Says what was attempted, should `body` fail.
@discardableResult
package func attempt<Result>(
  _ what: @autoclosure () -> String, _ body: @autoclosure () throws(Errno) -> Result
) throws(Failure) -> Result {
  do { return try body() } catch { throw Failure("cannot \(what())", error) }
}
