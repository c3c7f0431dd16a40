import Graphics
import System

/// All the pictures that a theme uses. Each is only a recipe until its pixels are wanted, so a script
/// that turns a picture at each tick costs next to nothing to run.
final class Gallery {
  typealias ID = Int

  enum Recipe: Hashable {
    case file(path: String)
    case lettering(Lettering)
    case scaled(ID, width: Int, height: Int)
    case tiled(ID, width: Int, height: Int)
    case cropped(ID, x: Int, y: Int, width: Int, height: Int)
    /// The picture is turned clockwise by so many of `stepsInTurn`, and keeps its size.
    case turned(ID, steps: Int)

    var original: ID? {
      switch self {
      case .file, .lettering: nil
      case .scaled(let id, _, _), .tiled(let id, _, _), .turned(let id, _): id
      case .cropped(let id, _, _, _, _): id
      }
    }
  }

  static let stepsInTurn = 7200
  private static let mostPictures = 200_000
  /// A side is cut to what pixman can address.
  private static let sides = 0...32767
  private static let mostPixelsInPicture = 34_000_000
  private static let mostKeptPixels = 32 << 20
  /// The most pixels that are worked out and drawn in all.
  private static let mostWork: Int64 = 6_000_000_000

  private var pictures: [(recipe: Recipe, size: Size)] = []
  private var ids: [Recipe: ID] = [:]
  private var kept: [ID: Image] = [:]
  private var keptPixels = 0
  private var work: Int64 = 0
  private lazy var typesetter = Lettering.Typesetter()

  init() {}

  func recipe(of id: ID) -> Recipe { pictures[id].recipe }
  func size(of id: ID) -> Size { pictures[id].size }

  /// Returns the same ID for the same recipe.
  func add(_ recipe: Recipe) throws(Failure) -> ID {
    if let known = ids[recipe] { return known }
    guard pictures.count < Gallery.mostPictures else {
      throw Failure("the theme makes more than \(Gallery.mostPictures) pictures")
    }
    let size: Size
    switch recipe {
    case .file(let path): size = try PictureFile(path: path).size
    case .lettering(let lettering): size = typesetter.size(of: lettering)
    case .turned(let original, _): size = self.size(of: original)
    case .scaled(_, let width, let height), .tiled(_, let width, let height),
      .cropped(_, _, _, let width, let height):
      size = Size(width.clamped(to: Gallery.sides), height.clamped(to: Gallery.sides))
    }
    pictures.append((recipe, size))
    ids[recipe] = pictures.count - 1
    return pictures.count - 1
  }

  /// The picture that `id` is made from in the end, and then each that leads from there to `id`.
  func lineage(of id: ID, until isKnown: (ID) -> Bool = { _ in false }) -> [ID] {
    var line = [id]
    while let last = line.last, !isKnown(last), let original = recipe(of: last).original {
      line.append(original)
    }
    return line.reversed()
  }

  func image(of id: ID) throws(Failure) -> Image {
    let steps = lineage(of: id, until: { kept[$0] != nil })
    // All is paid for first, so that a refusal is quick.
    for step in steps where kept[step] == nil {
      let area = Rect(size(of: step)).area
      guard area <= Gallery.mostPixelsInPicture else {
        throw Failure("the theme draws a picture of \(size(of: step).text), which is too large")
      }
      // Making a pixel takes about four times as long as drawing one.
      try spend(pixels: 4 * (area + 1000))
    }
    var image = Image(size: Size(0, 0))
    for step in steps {
      if let known = kept[step] {
        image = known
        continue
      }
      let area = Rect(size(of: step)).area
      image = try make(step, from: image)
      if keptPixels + area > Gallery.mostKeptPixels {
        kept = [:]
        keptPixels = 0
      }
      kept[step] = image
      keptPixels += area
    }
    return image
  }

  func spend(pixels: Int) throws(Failure) {
    work += Int64(pixels)
    guard work > Gallery.mostWork else { return }
    throw Failure("the theme draws more than \(Gallery.mostWork / 1_000_000) million pixels")
  }

  private func make(_ id: ID, from original: Image) throws(Failure) -> Image {
    let size = size(of: id)
    switch recipe(of: id) {
    case .file(let path): return try PictureFile(path: path).image(scaledTo: size)
    case .lettering(let lettering): return typesetter.draw(lettering)
    case .scaled: return original.stretched(to: size)
    case .tiled: return original.tiled(to: size)
    case .cropped(_, let x, let y, _, _): return original.part(Rect(size, x: x, y: y))
    case .turned(_, let steps):
      return original.turned(byRadians: 2 * .pi * Double(steps) / Double(Gallery.stepsInTurn))
    }
  }
}
