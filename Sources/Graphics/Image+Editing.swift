import CPixman
import CSystem
import System

// The importer of themes makes pictures with these. Nothing on a device does.
extension Image {
  /// Returns the pixels in `rect`, which are transparent where it reaches outside.
  package func part(_ rect: Rect) -> Image {
    sampled(into: rect.size, [1, 0, Double(rect.x), 0, 1, Double(rect.y)], PIXMAN_REPEAT_NONE)
  }

  package func tiled(to newSize: Size) -> Image {
    sampled(into: newSize, [1, 0, 0, 0, 1, 0], PIXMAN_REPEAT_NORMAL)
  }

  package func stretched(to newSize: Size) -> Image {
    let across = Double(size.width) / Double(max(1, newSize.width))
    let down = Double(size.height) / Double(max(1, newSize.height))
    return sampled(into: newSize, [across, 0, 0, 0, down, 0], PIXMAN_REPEAT_PAD)
  }

  /// Turns the picture clockwise about its centre. What leaves its rectangle is cut off.
  package func turned(byRadians angle: Double) -> Image {
    let x = Double(size.width) / 2
    let y = Double(size.height) / 2
    let cosine = cos(angle)
    let sine = sin(angle)
    let rows = [cosine, sine, x - cosine * x - sine * y, -sine, cosine, y + sine * x - cosine * y]
    return sampled(into: size, rows, PIXMAN_REPEAT_NONE)
  }

  /// `rows` are the two rows of the matrix that leads from a new pixel to its place in this picture.
  private func sampled(into newSize: Size, _ rows: [Double], _ edge: pixman_repeat_t) -> Image {
    let result = Image(size: newSize)
    guard !Rect(size).isEmpty else { return result }
    let one = 65536.0
    let fixed = rows.map { pixman_fixed_t(Int(nearest: $0 * one)) }
    var transform = pixman_transform_t(
      matrix: (
        (fixed[0], fixed[1], fixed[2]), (fixed[3], fixed[4], fixed[5]), (0, 0, pixman_fixed_t(one))
      ))
    pixman_image_set_transform(raw, &transform)
    pixman_image_set_filter(raw, PIXMAN_FILTER_BILINEAR, nil, 0)
    pixman_image_set_repeat(raw, edge)
    pixman_image_composite32(
      PIXMAN_OP_SRC, raw, nil, result.raw, 0, 0, 0, 0, 0, 0, Int32(newSize.width),
      Int32(newSize.height))
    pixman_image_set_transform(raw, nil)
    pixman_image_set_filter(raw, PIXMAN_FILTER_NEAREST, nil, 0)
    pixman_image_set_repeat(raw, PIXMAN_REPEAT_NONE)
    return result
  }

  /// Encodes the pixels in `rect` as a PNG file with transparency.
  @_optimize(speed)
  package func png(of rect: Rect) throws(Failure) -> [UInt8] {
    var bytes = [UInt8]()
    bytes.reserveCapacity(4 * rect.area)
    for y in rect.y..<rect.bottom {
      for pixel in UnsafeBufferPointer(start: pixels(row: y) + rect.x, count: rect.width) {
        let alpha = pixel >> 24
        for shift: UInt32 in [16, 8, 0] {
          let level = pixel >> shift & 0xFF
          bytes.append(UInt8(clamping: alpha == 0 ? 0 : (level * 255 + alpha / 2) / alpha))
        }
        bytes.append(UInt8(alpha))
      }
    }
    return try encodePNG(bytes, size: rect.size, stride: 4 * rect.width, hasAlpha: true)
  }
}

extension Canvas {
  /// Draws a whole picture at its own place, with an opacity from 0 to 1.
  package func draw(_ picture: Paint, opacity: Float) {
    let mask = opacity < 1 ? Image(color: Color.black.faded(to: opacity)) : nil
    composite(picture, mask: mask, maskX: picture.x, maskY: picture.y, in: picture.frame)
  }
}
