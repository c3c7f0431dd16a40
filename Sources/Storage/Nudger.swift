import CSystem
import System

/// Has an idle disk start on a file that is being written slowly, as by a download. The kernel would
/// leave it in memory for half a minute, and the bar would stand still.
package struct Nudger {
  private static let firstStride: Int64 = 1 << 20
  private static let longestStride: Int64 = 32 << 20

  private var path = ""
  /// How much of the file has been handed to the disk.
  private var offset: Int64 = 0
  private var stride = Nudger.firstStride

  package init() {}

  /// The file is open here for a moment, so its writer must not be about to close it.
  package mutating func nudge(_ stream: OpenFile, isDiskIdle: Bool) {
    if stream.path != path { self = Nudger() }
    path = stream.path
    // The disk gets only as much as it finishes between two looks, so that the call does not block.
    guard isDiskIdle else {
      stride = max(Nudger.firstStride, stride / 2)
      return
    }
    guard let current = OpenFile(process: stream.process, descriptor: stream.descriptor),
      current.path == path, let file = try? File.open(current.link, O_RDONLY | O_NONBLOCK)
    else { return }
    let end = current.position > 0 ? current.position : file.status?.size ?? 0
    // The page that is being filled is left alone.
    let length = min(stride, end - offset) & ~0xFFFF
    guard length > 0 else { return }
    sync_file_range(file.descriptor, .init(offset), .init(length), UInt32(SYNC_FILE_RANGE_WRITE))
    if length == stride { stride = min(Nudger.longestStride, stride * 2) }
    offset += length
  }
}
