import CSystem

/// The error number of a failed system call, such as `ENOENT`.
package struct Errno: Error, Equatable {
  package let code: Int32

  package init(_ code: Int32) { self.code = code }

  /// The current value of C's `errno`. Read it before any other call can overwrite it.
  package static var last: Errno { Errno(shim_errno()) }

  /// Whether the call failed only because it would have blocked or was interrupted.
  package var meansTryAgain: Bool { code == EAGAIN || code == EINTR }

  /// The C library's description, such as "No such file or directory".
  package var text: String { String(cString: strerror(code)) }
}

/// Makes a system call, repeats it while signals interrupt it, and throws if it returns -1.
@discardableResult
package func systemCall<Result: SignedInteger>(_ call: () -> Result) throws(Errno) -> Result {
  while true {
    let result = call()
    if result != -1 { return result }
    if Errno.last.code != EINTR { throw Errno.last }
  }
}
