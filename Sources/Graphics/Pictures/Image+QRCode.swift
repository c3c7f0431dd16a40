import CQRCode

extension Image {
  /// Makes a QR code with one pixel for each module, and the white border that readers need.
  /// Returns nil if the text is too long for any code.
  package static func qrCode(of text: String) -> Image? {
    let quietZone = 4
    let black: UInt32 = 0xFF00_0000
    let white: UInt32 = 0xFFFF_FFFF

    var code = [UInt8](repeating: 0, count: shim_qr_buffer_size)
    var workspace = code
    // A screen gets no stains, so the code is made as small as it can be. Any room that is left in
    // that size goes to error correction.
    let isEncoded = qrcodegen_encodeText(
      text, &workspace, &code, qrcodegen_Ecc_LOW, qrcodegen_VERSION_MIN, qrcodegen_VERSION_MAX,
      qrcodegen_Mask_AUTO, true)
    guard isEncoded else { return nil }
    let side = Int(qrcodegen_getSize(code)) + 2 * quietZone
    let image = Image(size: Size(side, side))
    for y in 0..<side {
      for x in 0..<side {
        let isDark = qrcodegen_getModule(code, Int32(x - quietZone), Int32(y - quietZone))
        image.pixels(row: y)[x] = isDark ? black : white
      }
    }
    return image
  }
}
