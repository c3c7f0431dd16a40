// The targets that read pictures.
import CPNG
import System

@testable import Graphics

/// Reads a file as a still picture and as an animation. Only an error may come of a bad one.
func readPicture(_ bytes: [UInt8]) {
  guard !bytes.isEmpty, let data = try? Mapping.memory(count: bytes.count) else { return }
  data.start.copyMemory(from: bytes, byteCount: bytes.count)
  repairChecksums(in: data)
  // A large picture would only slow the search down.
  guard let file = try? PictureFile(data, name: "a"), Rect(file.size).area < 40_000 else { return }
  _ = file.colorDoubt
  _ = try? file.image(scaledTo: Size(7, 5))
  guard let frames = try? file.frames(), let canvas = try? FrameCanvas(for: frames) else { return }
  for _ in 0..<2 {
    while (try? frames.drawNextFrame(of: data, on: canvas)) != nil {
      precondition(Rect(canvas.size).contains(canvas.takeChange()))
    }
    frames.rewind()
    canvas.clearBeforeNextFrame()
  }
}

/// Without this, libpng would refuse nearly every mutation of a PNG at once.
private func repairChecksums(in data: Mapping) {
  guard ByteView(data.bytes, .bigEndian).has("PNG", at: 1) else { return }
  var position = PNGChunk.signatureSize
  while let chunk = PNGChunk(in: data, at: position) {
    let checked = Array(chunk.whole.bytes.dropFirst(4).dropLast(4))
    let checksum = PNGChunk.bigEndian(crc32(0, checked, uInt(checked.count)))
    (data.start + chunk.end - 4).copyMemory(from: checksum, byteCount: 4)
    position = chunk.end
  }
}
