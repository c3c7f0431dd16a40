import Graphics
import System

/// The picture of `vitrine demo --test-pattern`, on which a fault of the display shows at once.
///
/// Named colours show swapped channels. A white line on the outermost pixels shows a crop. An arrow
/// shows a wrong rotation, a ring shows stretching, and a moving line shows tearing.
final class TestPattern {
  private struct Patch {
    let frame: Rect
    let paint: Paint
  }

  private struct Label {
    let text: TextBlock
    let frame: Rect
  }

  private static var namedColors: [(name: String, argb: UInt32)] {
    [
      ("Red", 0xFFFF_0000), ("Green", 0xFF00_FF00), ("Blue", 0xFF00_00FF),
      ("Yellow", 0xFFFF_FF00), ("White", 0xFFFF_FFFF),
    ]
  }
  private static let grayStepCount = 16
  /// Everything is placed on a grid that has this many columns and rows.
  private static let gridCells = 20
  private static let smallestFontSize = 8

  private let screen: Rect
  private let white = Paint(Color.white)
  private let font: Font
  private var patches: [Patch] = []
  private var labels: [Label] = []
  /// The moving line, or nil before the first frame.
  private var line: Rect?

  init(size: Size, fonts: FontSet) {
    screen = Rect(size)
    let fontSize = min(size.width / 22, size.height / 16)
    font = Font(fonts, size: max(TestPattern.smallestFontSize, fontSize))
    patches.append(Patch(frame: screen, paint: Paint(Color(argb: 0xFF00_0000))))
    addEdges()
    addColors()
    addGrays()
    addLabel("Up", in: cells(columns: 8..<12, rows: 6..<8))
    addLabel("\(size.width) x \(size.height)", in: cells(columns: 1..<8, rows: 3..<6))
  }

  // MARK: Laying out

  private func cells(columns: Range<Int>, rows: Range<Int>) -> Rect {
    let left = screen.width * columns.lowerBound / TestPattern.gridCells
    let right = screen.width * columns.upperBound / TestPattern.gridCells
    let top = screen.height * rows.lowerBound / TestPattern.gridCells
    let bottom = screen.height * rows.upperBound / TestPattern.gridCells
    return Rect(Size(right - left, bottom - top), x: left, y: top)
  }

  private func addLabel(_ words: String, in area: Rect) {
    let text = TextBlock(words, font: font)
    labels.append(Label(text: text, frame: area.centering(text.size)))
  }

  private func addEdges() {
    let row = Size(screen.width, 1)
    let column = Size(1, screen.height)
    let edges = [
      Rect(row), Rect(row, x: 0, y: screen.height - 1),
      Rect(column), Rect(column, x: screen.width - 1, y: 0),
    ]
    patches += edges.map { Patch(frame: $0, paint: white) }
  }

  private func addColors() {
    let colors = TestPattern.namedColors
    let swatches = slices(of: cells(columns: 1..<19, rows: 9..<14), count: colors.count)
    let names = slices(of: cells(columns: 1..<19, rows: 14..<17), count: colors.count)
    for (index, color) in colors.enumerated() {
      patches.append(Patch(frame: swatches[index], paint: Paint(Color(argb: color.argb))))
      addLabel(color.name, in: names[index])
    }
  }

  private func addGrays() {
    let steps = slices(of: cells(columns: 1..<19, rows: 17..<19), count: TestPattern.grayStepCount)
    for (index, frame) in steps.enumerated() {
      let share = Float(index) / Float(TestPattern.grayStepCount - 1)
      patches.append(Patch(frame: frame, paint: Paint(Color.white.darkened(to: share))))
    }
  }

  /// Divides `area` into columns of equal width.
  private func slices(of area: Rect, count: Int) -> [Rect] {
    (0..<count).map { index in
      area.columns(area.x + area.width * index / count, area.x + area.width * (index + 1) / count)
    }
  }

  // MARK: Frames

  /// Moves the line to `phase` of its way from left to right, and returns what has changed.
  func advance(to phase: Double) -> Damage {
    let width = max(2, screen.width / 200)
    let left = Int(floorOf: phase * Double(screen.width - width))
    let newLine = screen.columns(left, left + width)
    defer { line = newLine }
    guard let line else { return Damage(screen) }
    guard line != newLine else { return Damage() }
    var damage = Damage(line)
    damage.add(newLine)
    return damage
  }

  func draw(on canvas: Canvas) {
    for patch in patches { canvas.fill(patch.paint, in: patch.frame) }
    for label in labels {
      label.text.draw(on: canvas, x: label.frame.x, y: label.frame.y, with: white)
    }
    drawArrow(in: square(in: cells(columns: 8..<12, rows: 1..<6)), on: canvas)
    drawRing(in: square(in: cells(columns: 13..<18, rows: 1..<8)), on: canvas)
    if let line { canvas.fill(white, in: line) }
  }

  private func square(in area: Rect) -> Rect {
    let side = min(area.width, area.height)
    return area.centering(Size(side, side))
  }

  /// The upper half of the square holds the arrow's head, and the lower half holds its shaft.
  private func drawArrow(in frame: Rect, on canvas: Canvas) {
    let half = Float(frame.width) / 2
    canvas.fill(white, in: frame) { x, y in
      let down = y - Float(frame.y)
      let halfWidth = down < half ? down : half / 3
      return halfWidth - abs(x - Float(frame.x) - half) + 0.5
    }
  }

  private func drawRing(in frame: Rect, on canvas: Canvas) {
    let half = Float(frame.width) / 2
    let halfStroke = max(0.5, half / 24)
    canvas.fill(white, in: frame) { x, y in
      let radius = length(x - Float(frame.x) - half, y - Float(frame.y) - half)
      return halfStroke - abs(radius - (half - halfStroke)) + 0.5
    }
  }
}
