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

/// Gives the unused pages of the heap and the stack back to the kernel.
package func returnFreeMemory() {
  malloc_trim(0)
  shim_drop_dead_stack(128 << 10)
}

extension [UInt8] {
  /// A buffer to read into, whose pages cost nothing until they are used.
  package init(roomFor count: Int) {
    self.init(unsafeUninitializedCapacity: count) { room, filled in
      filled = count
      // The heap may hand out pages that were in use before.
      let page = Int(getpagesize())
      let lead = (0 &- Int(bitPattern: room.baseAddress)) & (page - 1)
      guard let start = room.baseAddress, count - lead >= page else { return }
      madvise(start + lead, (count - lead) & ~(page - 1), MADV_DONTNEED)
    }
  }
}
