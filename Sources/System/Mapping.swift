import CSystem

/// A region of mapped memory, which is unmapped with its last reference.
package final class Mapping {
  /// `MAP_FAILED`, which Swift cannot import.
  private static let failedAddress = -1

  package let start: UnsafeMutableRawPointer
  package let count: Int

  private init(count: Int, access: Int32, flags: Int32, descriptor: Int32, offset: Int64)
    throws(Errno)
  {
    guard let start = mmap(nil, count, access, flags, descriptor, off_t(offset)),
      Int(bitPattern: start) != Mapping.failedAddress
    else { throw Errno.last }
    self.start = start
    self.count = count
  }

  deinit { munmap(start, count) }

  /// Maps zeroed memory for a large buffer. Unlike an allocation on the heap, this throws when
  /// memory is short, and the pages go back to the kernel as soon as the mapping is released.
  package static func memory(count: Int) throws(Errno) -> Mapping {
    try Mapping(
      count: count, access: PROT_READ | PROT_WRITE, flags: MAP_PRIVATE | MAP_ANONYMOUS,
      descriptor: -1, offset: 0)
  }

  /// Maps zeroed memory that stays the same for this process and those that it forks.
  package static func sharedWithChildren(count: Int) throws(Errno) -> Mapping {
    try Mapping(
      count: count, access: PROT_READ | PROT_WRITE, flags: MAP_SHARED | MAP_ANONYMOUS,
      descriptor: -1, offset: 0)
  }

  /// Maps a file or a device, so that others see what is written to it.
  package static func shared(_ file: File, count: Int, offset: Int64 = 0) throws(Errno) -> Mapping {
    let mapping = try Mapping(
      count: count, access: PROT_READ | PROT_WRITE, flags: MAP_SHARED, descriptor: file.descriptor,
      offset: offset)
    // A child that had the mapping would keep the device open.
    madvise(mapping.start, count, MADV_DONTFORK)
    return mapping
  }

  /// Maps the start of a file for reading.
  package static func reading(_ file: File, count: Int) throws(Errno) -> Mapping {
    try Mapping(
      count: count, access: PROT_READ, flags: MAP_PRIVATE, descriptor: file.descriptor, offset: 0)
  }

  /// Reads the start of a file into new memory.
  package static func copy(of file: File, count: Int) throws(Errno) -> Mapping {
    let copy = try memory(count: count)
    var done = 0
    while done < count {
      let more = try systemCall {
        pread(file.descriptor, copy.start + done, count - done, off_t(done))
      }
      guard more > 0 else { throw Errno(EIO) }
      done += more
    }
    return copy
  }

  package var bytes: UnsafeRawBufferPointer { UnsafeRawBufferPointer(start: start, count: count) }
}
