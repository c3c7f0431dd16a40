import CSystem

/// A library that is loaded only when it is needed, and is never unloaded.
package struct SharedLibrary {
  /// Whether this binary is linked statically, and so cannot load any library.
  package static var isStaticBuild: Bool { shim_is_static() != 0 }

  private let name: String
  private let handle: UnsafeMutableRawPointer

  /// Loads the library with this file name, such as "libsystemd.so.0".
  package init(_ name: String) throws(Failure) {
    guard let handle = shim_dlopen(name) else {
      throw Failure(
        SharedLibrary.isStaticBuild
          ? "this static build cannot load \(name); use the full build"
          : "\(name) is not installed")
    }
    self.name = name
    self.handle = handle
  }

  package func address(of symbol: String) throws(Failure) -> UnsafeMutableRawPointer {
    guard let address = dlsym(handle, symbol) else {
      throw Failure("\(name) is too old: it has no \(symbol)")
    }
    return address
  }

  /// Looks up a C function. `Function` must be the symbol's `@convention(c)` type.
  package func function<Function>(_ symbol: String) throws(Failure) -> Function {
    unsafeBitCast(try address(of: symbol), to: Function.self)
  }
}
