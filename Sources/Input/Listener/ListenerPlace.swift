import Client

/// Where a listener's files belong, and who may use them.
package struct ListenerPlace {
  package var address: ListenerAddress
  /// The members of this group may use both files.
  let group: String?
  /// Without a group, the FIFO has this mode, and the socket is the owner's alone.
  let fifoMode: UInt32

  package init(_ address: ListenerAddress, group: String?, fifoMode: UInt32) {
    self.address = address
    self.group = group
    self.fifoMode = fifoMode
  }
}
