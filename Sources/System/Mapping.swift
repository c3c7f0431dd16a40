import CSystem

/// Mapped memory, unmapped with its last reference.
package final class Mapping {
  package let start: UnsafeMutableRawPointer
  package let count: Int

  private init(count: Int, access: Int32, flags: Int32, descriptor: Int32, offset: Int64)
    throws(Errno)
  {
    guard let start = mmap(nil, count, access, flags, descriptor, off_t(offset)),
      Int(bitPattern: start) != -1
    else { throw Errno.last }
    self.start = start
    self.count = count
  }

  deinit { munmap(start, count) }

  /// Zeroed memory that, unlike the heap's, fails softly and really goes back to the kernel.
  package static func memory(count: Int) throws(Errno) -> Mapping {
    try Mapping(
      count: count, access: PROT_READ | PROT_WRITE, flags: MAP_PRIVATE | MAP_ANONYMOUS,
      descriptor: -1, offset: 0)
  }

  package static func shared(_ file: File, count: Int, offset: Int64 = 0) throws(Errno) -> Mapping {
    try Mapping(
      count: count, access: PROT_READ | PROT_WRITE, flags: MAP_SHARED, descriptor: file.descriptor,
      offset: offset)
  }

  package static func reading(_ file: File, count: Int) throws(Errno) -> Mapping {
    try Mapping(
      count: count, access: PROT_READ, flags: MAP_PRIVATE, descriptor: file.descriptor, offset: 0)
  }

  package var bytes: UnsafeRawBufferPointer { UnsafeRawBufferPointer(start: start, count: count) }
}

/// Gives the heap's unused pages back to the kernel.
package func returnFreeMemory() { malloc_trim(0) }
